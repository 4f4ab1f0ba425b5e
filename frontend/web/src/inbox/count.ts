import { computed } from "@preact/signals";
import type { Session } from "../api/types";
import { hosts } from "../state/hosts";
import { sessions } from "../state/live";

export const INBOX_URL = "inbox";

/** How many entries of the inbox these sessions have. */
export function needsOf(some: readonly Session[]): number {
  return some.reduce((sum, { requests, unread }) => sum + requests.length + Number(unread !== null), 0);
}

export const parkedHelpers = computed(() =>
  hosts.value.flatMap(({ name, parked_helpers }) => parked_helpers.map((helper) => ({ host: name, helper }))),
);

export const parkedJobs = computed(() =>
  hosts.value.flatMap(({ name, parked_jobs }) => parked_jobs.map((job) => ({ host: name, job }))),
);

export const parkedCount = computed(() => parkedHelpers.value.length + parkedJobs.value.length);

export const inboxCount = computed(() => needsOf(sessions.value ?? []) + parkedCount.value);
