export default {
  "review.command": "コードをレビュー…",
  "review.title": "コードをレビュー",
  "review.what": "レビューの対象",
  "review.tree": "未コミットの変更",
  "review.base": "ブランチとの差分",
  "review.commit": "1 つのコミット",
  "review.text": "その他",
  "review.field.base": "ベースブランチ",
  "review.field.commit": "コミットハッシュ",
  "review.field.text": "指示",
  "review.unasking": "レビュアーはエージェントのサンドボックス内で、確認なしにコマンドを実行します。",
  "review.start": "レビューを開始",
};
