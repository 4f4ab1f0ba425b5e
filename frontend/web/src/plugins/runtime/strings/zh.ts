export default {
  "pluginPage.from": "来自插件 {plugin}",
  "pluginPage.original": "显示原始内容",
  "pluginPage.flooded": "该插件发送的消息过多，已在此处停止。",
  "pluginPage.version": "该插件需要其他版本的桥接，本页面的版本为 {version}。",
  "pluginPage.gone": "此窗格的插件已不可用",
  "pluginPage.goneHelp": "{plugin} 已被停用或移除，或不再提供此窗格。",
  "pluginPage.manage": "查看插件",
  "pluginPage.done": "{title}：已完成",
};
