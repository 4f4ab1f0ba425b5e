import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Marks, Session } from "../api/types";
import { connection } from "./live";

/** The result comes back with the list of sessions, as it does on every other device. */
export async function mark(session: string, marks: Partial<Marks>): Promise<void> {
  await reply(api.PATCH("/api/v1/sessions/{session}", { params: ofSession(session), body: marks as Marks }));
}

const isAttended = () => document.hasFocus() && !document.hidden;
const attended = signal(isAttended());
for (const type of ["focus", "blur", "visibilitychange"]) {
  addEventListener(type, () => {
    attended.value = isAttended();
  });
}

/** Marks what is unread as seen, for as long as the component lives in a window that has the focus. */
export function useSeen(session: Session | undefined): void {
  const reachable = connection.value === "online" && session?.state !== "stale";
  const seen = reachable && attended.value ? session?.unread : null;
  useEffect(() => {
    if (session && seen) mark(session.id, { seen }).catch(console.error); // It then stays unread, which loses nothing.
  }, [session?.id, seen]);
}
