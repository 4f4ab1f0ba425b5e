export default {
  "workspace.more": "その他",
  "workspace.sessionMenu": "セッションの操作",
  "workspace.dismiss": "通知を閉じる",
  "workspace.loadFailed": "ページのこの部分を読み込めませんでした。接続を確認して再読み込みしてください。",
};
