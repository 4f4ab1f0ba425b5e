export default {
  "workspace.more": "更多",
  "workspace.sessionMenu": "会话操作",
  "workspace.dismiss": "关闭提示",
  "workspace.loadFailed": "无法加载页面的这一部分。请检查连接后刷新。",
};
