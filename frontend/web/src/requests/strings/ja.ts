export default {
  "request.notWaiting": "エージェントはこの回答を待ちません。回答はプロンプトとして送られます。",
};
