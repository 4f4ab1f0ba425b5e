export default {
  "settings.title": "設定",
  "settings.theme": "テーマ",
  "settings.useTheme": "テーマ: {theme}",
  "settings.language": "言語",
  "settings.browserLanguage": "ブラウザー設定",
  "theme.system": "システム設定",
  "theme.light": "ライト",
  "theme.dark": "ダーク",
};
