export default {
  "palette.title": "コマンドパレット",
  "palette.search": "コマンドやセッションを検索",
  "palette.results": "検索結果",
  "keys.title": "キーボードショートカット",
  "keys.help": "Ctrl とカンマを同時に押して離してから、次のキーを押します。ターミナル内でも使えます。",
  "keys.pending": "次のキーを押してください（? で一覧）",
};
