/** How this browser shows the list. The marks themselves are kept by each session's host. */
import { computed, signal } from "@preact/signals";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { harnessName } from "../state/harnesses";
import { shortPath } from "../state/hosts";
import { sessions } from "../state/live";
import { layOut, projectOf, startsClosed } from "./rows";

const STORAGE_KEY = "outrider.sidebar.toggled";

export const filter = signal("");
/** The session whose row is a field for its title. */
export const renaming = signal<string | undefined>(undefined);

/** The groups that are not as they start: open, except for the archive and children. Each search starts afresh. */
const toggled = signal<ReadonlySet<string>>(new Set(localStorage.getItem(STORAGE_KEY)?.split("\0")));
const toggledInSearch = signal<ReadonlySet<string>>(new Set());

const searchTexts = computed(() => (sessions.value ?? []).map(searchText));

export const rows = computed(() => {
  const all = sessions.value ?? [];
  const words = filter.value.toLowerCase().match(/\S+/g);
  if (!words) return layOut(all, (group) => toggled.value.has(group) === startsClosed(group));
  const texts = searchTexts.value;
  const found = all.filter((_, index) => words.every((word) => texts[index]?.includes(word)));
  return layOut(found, (group) => !toggledInSearch.value.has(group));
});

export function search(text: string): void {
  filter.value = text;
  if (toggledInSearch.value.size) toggledInSearch.value = new Set();
}

export function toggleGroup(group: string): void {
  const groups = filter.value.trim() ? toggledInSearch : toggled;
  const changed = new Set(groups.value);
  if (!changed.delete(group)) changed.add(group);
  groups.value = changed;
  localStorage.setItem(STORAGE_KEY, [...toggled.value].join("\0"));
}

function searchText(session: Session): string {
  const { title, host, cwd, harness, state, unread } = session;
  const marks = unread === null ? "" : t("sidebar.unread");
  return [
    title,
    host,
    cwd,
    shortPath(host, projectOf(session)),
    harness,
    harnessName(session),
    state,
    t(`state.${state}`),
    marks,
  ]
    .join("\n")
    .toLowerCase();
}
