import { useLayoutEffect, useState } from "preact/hooks";
import { apiUrl } from "../api/client";
import type { TapFrame, Tapped } from "../api/types";

export const KEPT = 1_000;
const RETRY_MS = 2_000;
const DRAW_MS = 250;

export type Copy = Tapped & { id: number };

interface Seen {
  /** The newest first. */
  copies: Copy[];
  dropped: number;
  /** By host, once it has answered: null while its tap is in place. */
  problems: Record<string, string | null>;
}

const NOTHING: Seen = { copies: [], dropped: 0, problems: {} };
let lastId = 0;

/** Taps the fleet while there is a pattern and the page is visible. What was seen outlasts a change of pattern. */
export function useTap(pattern: string | undefined, contents: boolean) {
  const [seen, setSeen] = useState(NOTHING);
  const [attempt, setAttempt] = useState(0);

  useLayoutEffect(() => {
    const again = () => setAttempt(attempt + 1);
    const ended = new AbortController();
    document.addEventListener("visibilitychange", again, ended);
    if (!pattern || document.hidden) return () => ended.abort();

    const query = new URLSearchParams({ pattern, contents: `${contents}` });
    const socket = new WebSocket(apiUrl(`tap?${query}`).replace(/^http/, "ws"));
    const frames: TapFrame[] = [];
    const drawing = setInterval(() => {
      const arrived = frames.splice(0);
      if (arrived.length > 0) setSeen((seen) => arrived.reduce(withFrame, seen));
    }, DRAW_MS);
    let retry: number | undefined;
    socket.addEventListener("message", ({ data }) => frames.push(JSON.parse(data)), ended);
    socket.addEventListener("close", () => (retry = setTimeout(again, RETRY_MS)), ended);
    return () => {
      ended.abort();
      clearInterval(drawing);
      clearTimeout(retry);
      socket.close();
      setSeen((seen) => ({ ...seen, problems: {} }));
    };
  }, [pattern, contents, attempt]);

  function startOver() {
    setSeen(NOTHING);
    setAttempt(attempt + 1);
  }
  return { ...seen, startOver };
}

function withFrame(seen: Seen, { host, envelopes, dropped, problem }: TapFrame): Seen {
  const copies = envelopes.map((envelope) => ({ ...envelope, id: ++lastId })).reverse();
  return {
    copies: [...copies, ...seen.copies].sort((a, b) => b.at - a.at).slice(0, KEPT),
    dropped: seen.dropped + dropped,
    problems: { ...seen.problems, [host]: problem },
  };
}
