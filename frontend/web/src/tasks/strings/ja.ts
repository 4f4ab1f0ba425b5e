export default {
  "tasks.chip": "{count} 件のタスク",
  "tasks.title": "実行中のタスク",
  "tasks.none": "実行中のタスクはありません。",
  "tasks.inBackground": "バックグラウンドで実行中",
  "tasks.awaited": "エージェントが完了を待っています",
  "tasks.background": "バックグラウンドで実行",
  "tasks.stop": "タスクを停止",
};
