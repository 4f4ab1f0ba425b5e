/** The server says what is in the inbox. The list of sessions says at once what has left it, and when to ask again. */
import { computed } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { InboxEntry } from "../api/types";
import { connection, sessions } from "../state/live";
import { mark } from "../state/marks";

const MOST_UNREAD = 50;
const RETRY_MS = 5_000;
const MARKS_AT_ONCE = 6;

const needy = computed(() => {
  const found = sessions.value?.filter(({ requests, unread }) => requests.length > 0 || unread !== null);
  return new Map(found?.map((session) => [session.id, session]));
});
const fingerprint = computed(() =>
  [...needy.value.values()].map(({ id, requests, unread, state }) => [id, requests, unread, state === "stale"]).join(),
);
export const dismissible = computed(() =>
  [...needy.value.values()].filter(({ unread, state }) => unread !== null && state !== "stale"),
);

export function keyOf({ session, item }: InboxEntry): string {
  return `${session.id}/${item}`;
}

export function isRequest({ kind }: InboxEntry): boolean {
  return kind === "approval" || kind === "question";
}

export function useEntries(): { entries?: InboxEntry[]; error?: string } {
  const [{ fetched, error }, setState] = useState<{ fetched?: InboxEntry[]; error?: string }>({});
  const [retries, setRetries] = useState(0);
  const lastAsk = useRef(Promise.resolve());

  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout>;
    async function ask() {
      if (!wanted) return;
      let whole = false;
      try {
        const found = await reply(api.GET("/api/v1/inbox", { params: { query: { limit: MOST_UNREAD } } }));
        whole = found.every((entry) => entry.request || !isRequest(entry) || entry.session.state === "stale");
        setState((last) => ({ fetched: keepingDetails(found, last.fetched) }));
      } catch (failure) {
        setState((last) => ({ ...last, error: (failure as Error).message }));
      }
      if (wanted && !whole) timer = setTimeout(() => setRetries(retries + 1), RETRY_MS);
    }
    lastAsk.current = lastAsk.current.then(ask); // One at a time, however fast the fleet changes.
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [fingerprint.value, connection.value, retries]);

  const live = needy.value;
  const entries = fetched?.flatMap((entry) => {
    const session = live.get(entry.session.id);
    return session && (session.unread === entry.item || session.requests.includes(entry.item))
      ? { ...entry, session }
      : [];
  });
  return { entries, error };
}

/** A host that falls silent must not take away a card that is half filled in. */
function keepingDetails(found: InboxEntry[], before: InboxEntry[] = []): InboxEntry[] {
  const known = new Map(before.map((entry) => [keyOf(entry), entry]));
  return found.map((entry) => (entry.request || entry.preview ? entry : (known.get(keyOf(entry)) ?? entry)));
}

/** Only what is unread now: a turn that ends meanwhile stays. One failure does not keep the rest. */
export async function dismissAll(): Promise<void> {
  const left = [...dismissible.value];
  const failures: unknown[] = [];
  async function work() {
    for (let next = left.pop(); next; next = left.pop())
      await mark(next.id, { seen: next.unread }).catch((error) => failures.push(error));
  }
  await Promise.all(Array.from({ length: MARKS_AT_ONCE }, work));
  if (failures.length) throw failures[0];
}
