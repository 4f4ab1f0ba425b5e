import { t } from "../i18n";
import { activeUrl, paths } from "../router";
import { registerCommand } from "../workspace/commands";
import { type Context, contextKeys, paneContext } from "../workspace/context";
import { NEW_SESSION } from "./draft";
import { shownBoxes } from "./PromptBox";

function boxOf({ pane, session }: Context) {
  return shownBoxes.get(pane?.url === paths.new ? NEW_SESSION : (session?.id ?? ""));
}

contextKeys.register("composer", () => boxOf(paneContext(activeUrl.value)) !== undefined);

registerCommand("composer.focus", {
  title: () => t("draft.focus"),
  icon: "edit",
  when: "composer",
  keys: "ctrl+, c",
  run: (context) => boxOf(context)?.focus(),
});
registerCommand("composer.attach", {
  title: () => t("attach.pick"),
  icon: "attach",
  when: "composer",
  run: (context) => boxOf(context)?.pickFiles(),
});
registerCommand("composer.history", {
  title: () => t("history.title"),
  icon: "history",
  when: "composer",
  run: (context) => boxOf(context)?.showHistory(),
});
