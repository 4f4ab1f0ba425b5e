/** Which files have edits that exist only in this page, and the warnings before those are lost from sight. */
import { signal } from "@preact/signals";
import { t } from "../i18n";
import { layout, open } from "../router";
import { toast } from "../ui/overlays";
import { groups, type Layout } from "../workspace/layout";
import { identity } from "../workspace/panes";
import { fileUrl, nameOf } from "./urls";

export const unsaved = signal<readonly { session: string; path: string }[]>([]);

export function isUnsaved(session: string, path: string): boolean {
  return unsaved.value.some((file) => file.session === session && file.path === path);
}

addEventListener("beforeunload", (event) => {
  if (unsaved.value.length) event.preventDefault();
});

let before = layout.peek();
layout.subscribe((now) => {
  for (const { session, path } of unsaved.peek()) {
    const url = fileUrl(session, path);
    if (!hasTab(before, url) || hasTab(now, url)) continue;
    const action = { title: t("files.reopen"), run: () => open(url) };
    toast(t("files.closedUnsaved", { name: nameOf(path) }), { level: "error", action });
  }
  before = now;
});

function hasTab(within: Layout, url: string): boolean {
  return groups(within).some(({ tabs }) => tabs.some((tab) => identity(tab) === identity(url)));
}
