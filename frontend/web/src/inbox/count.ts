import { computed } from "@preact/signals";
import type { Session } from "../api/types";
import { sessions } from "../state/live";

export const INBOX_URL = "inbox";

/** How many entries of the inbox these sessions have. */
export function needsOf(some: readonly Session[]): number {
  return some.reduce((sum, { requests, unread }) => sum + requests.length + Number(unread !== null), 0);
}

export const inboxCount = computed(() => needsOf(sessions.value ?? []));
