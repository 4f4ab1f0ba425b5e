/** Half-given answers, kept for the life of the browser's tab. A secret is held in memory only. */
import { useState } from "preact/hooks";
import type { ItemOf } from "../api/types";
import type { Reply } from "./QuestionField";

/** By the question's place. */
type Replies = Record<number, Reply>;

export function useReplies(session: string, { id, time, questions }: ItemOf<"request">) {
  const key = `outrider.replies ${session} ${id} ${time}`;
  const [replies, setReplies] = useState<Replies>(() => JSON.parse(sessionStorage.getItem(key) ?? "{}"));

  function change(index: number, reply: Reply) {
    const changed = { ...replies, [index]: reply };
    setReplies(changed);
    const harmless = Object.entries(changed).filter(([place]) => !questions[Number(place)]?.secret);
    sessionStorage.setItem(key, JSON.stringify(Object.fromEntries(harmless)));
  }

  return { replies, change, forget: () => sessionStorage.removeItem(key) };
}
