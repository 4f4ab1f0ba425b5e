/** Conversations in the agents' own stores. They are not in the list of sessions until something changes them. */
import { signal } from "@preact/signals";
import type { Session } from "../api/types";

/** Grows whenever the list of them may have changed, and with each connection. */
export const storeChanges = signal(0);

/** Those that have been opened, by id. */
export const openedStored = signal<ReadonlyMap<string, Session>>(new Map());

export function noteOpened(session: Session): void {
  openedStored.value = new Map(openedStored.peek()).set(session.id, session);
}
