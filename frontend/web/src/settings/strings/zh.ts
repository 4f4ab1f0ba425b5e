export default {
  "settings.title": "设置",
  "settings.theme": "主题",
  "settings.useTheme": "主题：{theme}",
  "settings.language": "语言",
  "settings.browserLanguage": "跟随浏览器",
  "theme.system": "跟随系统",
  "theme.light": "浅色",
  "theme.dark": "深色",
};
