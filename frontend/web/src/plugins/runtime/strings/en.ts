const en = {
  "pluginPage.from": "From the plugin {plugin}",
  "pluginPage.original": "Show the original",
  "pluginPage.flooded": "The plugin sent too many messages, and was stopped here.",
  "pluginPage.version": "The plugin needs another bridge than this page's, which is version {version}.",
  "pluginPage.gone": "This pane's plugin is gone",
  "pluginPage.goneHelp": "{plugin} is disabled or removed, or no longer has this pane.",
  "pluginPage.manage": "Show plugins",
  "pluginPage.done": "{title}: done",
} as const;
export default en;

declare module "../../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
