export default {
  "pluginPage.from": "プラグイン {plugin} が提供",
  "pluginPage.original": "元の内容を表示",
  "pluginPage.flooded": "プラグインのメッセージが多すぎるため、ここでは停止しました。",
  "pluginPage.version": "このプラグインには別のブリッジが必要です。このページのバージョンは {version} です。",
  "pluginPage.gone": "このペインのプラグインは利用できません",
  "pluginPage.goneHelp": "{plugin} は無効化または削除されたか、このペインを提供しなくなりました。",
  "pluginPage.manage": "プラグインを表示",
  "pluginPage.done": "{title}: 完了",
};
