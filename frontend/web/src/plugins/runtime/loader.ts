/** All of the runtime that a page without plugins loads. */
import { effect } from "@preact/signals";
import type { Plugin } from "../../api/types";
import { t } from "../../i18n";
import { theme } from "../../settings/preferences";
import { late } from "../../ui/late";
import { toast } from "../../ui/overlays";
import { registerPane } from "../../workspace/panes";
import { plugins } from "../state";

const OF_THE_PAGE = /panes|panels|viewers|renderers|^commands|chips|themes/;

let runtime: Promise<typeof import(".")> | undefined;

/** A plugin's own panes are registered later, and so come before this one. */
registerPane<{ plugin: string }>("plugin", {
  path: "plugin/:plugin/:pane",
  title: ({ plugin }) => plugin,
  icon: "other",
  component: late(async () => (await import("./Absent")).Absent),
});

effect(() => {
  const wanted = plugins.value?.filter(addsToPage);
  if (!wanted) return;
  if (wanted.length || theme.peek().includes(".")) runtime ??= import(".");
  runtime?.then(
    ({ follow }) => follow(wanted),
    () => toast(t("workspace.loadFailed"), { level: "error" }),
  );
});

export function addsToPage({ enabled, module_trusted, manifest }: Plugin): boolean {
  return enabled && (module_trusted || Object.keys(manifest.contributes ?? {}).some((kind) => OF_THE_PAGE.test(kind)));
}
