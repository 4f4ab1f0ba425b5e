export default {
  "board.chip": "任务清单 {completed}/{total}",
  "board.title": "共享任务清单",
  "board.status.pending": "待处理",
  "board.status.in_progress": "进行中",
  "board.status.completed": "已完成",
  "board.status.dropped": "已放弃",
  "published.note": "私有副本，在沙箱中打开",
};
