/** Which files have edits that exist only in this page. */
import { signal } from "@preact/signals";

export const unsaved = signal<readonly { session: string; path: string }[]>([]);

export function isUnsaved(session: string, path: string): boolean {
  return unsaved.value.some((file) => file.session === session && file.path === path);
}

addEventListener("beforeunload", (event) => {
  if (unsaved.value.length) event.preventDefault();
});
