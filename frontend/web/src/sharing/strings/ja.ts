export default {
  "board.chip": "タスク一覧 {completed}/{total}",
  "board.title": "共有タスク一覧",
  "board.status.pending": "未着手",
  "board.status.in_progress": "進行中",
  "board.status.completed": "完了",
  "board.status.dropped": "取り下げ",
  "published.note": "非公開のコピー。サンドボックスで開きます",
};
