export default {
  "request.asker": "来自 {name}",
  "request.notWaiting": "智能体不会等待此问题。你的回答将作为提示发送。",
};
