import type { components } from "../api/schema";
import { draftOf } from "../composer/draft";

/** The text that each session's last rewind put in its composer. */
const handedBack = new Map<string, string>();

/** Puts the prompt that was cut off in the composer, above whatever the person had typed. */
export function handBack({ session, text, attachments }: components["schemas"]["Branched"]): void {
  if (!text && attachments.length === 0) return;
  takeBack(session.id);
  const { shared } = draftOf(session.id);
  const typed = shared.content.value;
  const added = attachments.filter(({ id }) => !typed.attachments.some((other) => other.id === id));
  shared.change({
    text: [text, typed.text].filter(Boolean).join("\n"),
    attachments: [...typed.attachments, ...added],
  });
  handedBack.set(session.id, text);
}

/** Empties the composer if it holds only what `handBack` put there. */
export function takeBack(session: string): void {
  const { shared } = draftOf(session);
  if (shared.content.value.text === handedBack.get(session)) shared.change({ ...shared.content.value, text: "" });
  handedBack.delete(session);
}
