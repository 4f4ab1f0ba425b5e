export default {
  "tasks.chip": "{count} 个任务",
  "tasks.title": "运行中的任务",
  "tasks.none": "没有正在运行的任务。",
  "tasks.inBackground": "在后台运行",
  "tasks.awaited": "智能体正在等待它",
  "tasks.background": "转到后台运行",
  "tasks.stop": "停止任务",
};
