const en = {
  "settings.title": "Settings",
  "settings.theme": "Theme",
  "settings.useTheme": "Theme: {theme}",
  "settings.language": "Language",
  "settings.browserLanguage": "The browser's",
  "theme.system": "System",
  "theme.light": "Light",
  "theme.dark": "Dark",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
