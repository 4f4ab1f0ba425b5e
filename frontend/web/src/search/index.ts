import { apiUrl } from "../api/client";
import { t } from "../i18n";
import { open } from "../router";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { paneUrl, registerPane } from "../workspace/panes";

registerPane("search", {
  path: "search",
  title: () => t("search.title"),
  icon: "search",
  component: late(async () => (await import("./SearchPane")).SearchPane),
});
registerPane<{ session: string; item: string; marks?: string }>("hit", {
  path: "sessions/:session/hit",
  title: ({ marks = "" }) => t("search.hit", { text: marks.replaceAll("\n", " ") }),
  icon: "search",
  component: late(async () => (await import("./HitPane")).HitPane),
});

registerCommand("search.open", {
  title: () => t("search.open"),
  icon: "search",
  menus: ["sidebar"],
  order: 5,
  keys: "ctrl+, f",
  run: () => open("search"),
});
registerCommand("search.session", {
  title: () => t("search.inSession"),
  icon: "search",
  when: "session",
  menus: ["session"],
  order: 80,
  run: ({ session }) => open(paneUrl("search", { session: session?.id })),
});
for (const format of ["markdown", "json"] as const) {
  registerCommand(`export.${format}`, {
    title: () => t(`export.${format}`),
    icon: "download",
    when: "session && session.state != 'stale'",
    menus: ["session"],
    order: 85,
    run({ session }) {
      const href = apiUrl(`sessions/${session?.id}/export?format=${format}`);
      Object.assign(document.createElement("a"), { href, download: "" }).click();
    },
  });
}
