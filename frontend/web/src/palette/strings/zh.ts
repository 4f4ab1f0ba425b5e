export default {
  "palette.title": "命令面板",
  "palette.search": "查找命令或会话",
  "palette.results": "结果",
  "keys.title": "键盘快捷键",
  "keys.help": "同时按下 Ctrl 和逗号后松开，再按第二个键。在终端中同样有效。",
  "keys.pending": "请按下一个键，或按 ? 查看列表",
};
