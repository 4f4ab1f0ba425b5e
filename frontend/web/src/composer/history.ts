import { useRef } from "preact/hooks";
import { api, reply } from "../api/client";
import { type Draft, NEW_SESSION } from "./draft";
import { showText } from "./editing";

/** Newest first. The new-session form has the prompts that began the host's sessions. */
export function earlierPrompts({ key }: Draft, host: string): Promise<string[]> {
  const query = key === NEW_SESSION ? { host } : { session: key };
  return reply(api.GET("/api/v1/prompt-history", { params: { query } }));
}

/** Up at the start of the field goes back through earlier prompts, and Down or Escape returns to what was typed. */
export function useHistoryKeys(draft: Draft, host: string, failed: (error: Error) => void) {
  const prompts = useRef<string[]>([]);
  const steps = useRef(Promise.resolve());

  async function step(field: HTMLTextAreaElement, by: number) {
    const typed = draft.shared.content.value.text;
    if (draft.recalled.value === undefined) prompts.current = await earlierPrompts(draft, host);
    if (typed !== draft.shared.content.value.text) return;
    const at = draft.recalled.value === undefined ? -1 : prompts.current.indexOf(draft.recalled.value);
    draft.recalled.value = prompts.current[Math.min(at + by, prompts.current.length - 1)];
    showText(field, draft.text);
    field.setSelectionRange(field.value.length, field.value.length);
  }

  return function keyDown(event: KeyboardEvent, field: HTMLTextAreaElement): boolean {
    if (event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return false;
    const browsing = draft.recalled.value !== undefined;
    const atEnd = browsing && field.selectionStart === field.value.length;
    const by = {
      ArrowUp: atEnd || field.selectionEnd === 0 ? 1 : 0,
      ArrowDown: atEnd ? -1 : 0,
      Escape: browsing ? -Infinity : 0,
    }[event.key];
    if (by) steps.current = steps.current.then(() => step(field, by)).catch(failed);
    return Boolean(by);
  };
}
