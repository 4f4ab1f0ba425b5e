import { useEffect } from "preact/hooks";
import type { Session } from "../api/types";
import { useListing } from "../state/live";

/** Calls `refresh` now, for a new `subject`, and when the session's agent may have changed its folder or its host is back. */
export function useFolder(id: string, refresh: () => unknown, subject?: unknown): Session | undefined {
  const { listed } = useListing(id);
  useEffect(() => {
    refresh();
  }, [id, subject, listed?.state, listed?.updated]);
  return listed;
}
