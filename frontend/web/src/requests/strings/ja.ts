export default {
  "request.asker": "{name} からの確認",
  "request.notWaiting": "エージェントはこの回答を待ちません。回答はプロンプトとして送られます。",
};
