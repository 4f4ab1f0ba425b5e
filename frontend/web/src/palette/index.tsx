import { t } from "../i18n";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { keyBindings, registerCommand } from "../workspace/commands";
import { Shortcuts } from "./Keys";
import "./palette.css";

const Palette = late(async () => (await import("./Palette")).Palette, { urgent: true });

registerCommand("palette.open", {
  title: () => t("palette.title"),
  icon: "search",
  keys: "mod+k",
  palette: false,
  run: () => showOverlay((close) => <Palette onClose={close} />),
});
keyBindings.register("palette.leader", { keys: "ctrl+, k", command: "palette.open" });

registerCommand("keys.show", {
  title: () => t("keys.title"),
  icon: "keyboard",
  keys: "ctrl+, ?",
  when: "!phone",
  menus: ["sidebar"],
  run: () => showOverlay((close) => <Shortcuts onClose={close} />),
});
