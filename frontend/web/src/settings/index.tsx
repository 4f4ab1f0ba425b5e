import { languages, t } from "../i18n";
import { open } from "../router";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";
import { settingsSections } from "../workspace/slots";
import { Choices } from "./Choices";
import { LANGUAGES, language, THEMES, theme, themes } from "./preferences";
import "./settings.css";

const Settings = late(async () => (await import("./Settings")).Settings);

const title = () => t("settings.title");

registerPane("settings", { path: "settings", title, icon: "settings", component: Settings });
registerCommand("settings.open", {
  title,
  icon: "settings",
  keys: "ctrl+, s",
  menus: ["sidebar"],
  order: 10,
  run: () => open("settings"),
});

for (const name of THEMES) {
  registerCommand(`theme.${name}`, {
    title: () => t("settings.useTheme", { theme: t(`theme.${name}`) }),
    icon: "theme",
    run() {
      theme.value = name;
    },
  });
}

settingsSections.register("theme", { title: () => t("settings.theme"), order: 10, component: Theme });
settingsSections.register("language", { title: () => t("settings.language"), order: 20, component: Language });

function Theme() {
  const options = [
    ...THEMES.map((value) => ({ value, title: t(`theme.${value}`) })),
    ...themes.all().map(([value, { title }]) => ({ value, title: title() })),
  ];
  return <Choices name="theme" label={t("settings.theme")} chosen={theme} options={options} />;
}

function Language() {
  const options = [
    { value: "system" as const, title: t("settings.browserLanguage") },
    ...LANGUAGES.map((value) => ({ value, title: languages[value].name, lang: languages[value].tag })),
  ];
  return <Choices name="language" label={t("settings.language")} chosen={language} options={options} />;
}
