import { computed } from "@preact/signals";
import { stay } from "../router";
import { sessions } from "../state/live";
import { paneUrl } from "../workspace/panes";

/** The view's query. No `host` means all of them. */
export type Place = { section?: string; host?: string; actor?: string; trace?: string };

const titles = computed(() => new Map(sessions.value?.map(({ id, title }) => [id, title])));

export function moveTo(place: Place): void {
  stay(paneUrl("ops", place));
}

export function sessionTitle(id: string): string | undefined {
  return titles.value.get(id) || undefined;
}

/** The title of the session that an address such as `host/session/ID` belongs to. */
export function titleAt(address: string): string | undefined {
  return sessionTitle(address.split("/")[2] ?? "");
}
