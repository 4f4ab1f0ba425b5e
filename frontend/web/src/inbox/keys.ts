/**
 * Keys act on the entry that has the focus, and only the person puts the focus on an entry. So one that arrives, or
 * takes the place of another, is never what a key acts on.
 */
import { useLayoutEffect, useRef } from "preact/hooks";
import { composing } from "../workspace/keys";

const STEPS: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };
const BUTTONS: Record<string, string> = {
  y: "[data-decision=once]",
  a: "[data-decision=always]",
  n: "[data-decision=deny]",
  e: "[data-dismiss]",
};

/** Returns the props of the element that holds the entries. */
export function useInboxKeys() {
  const ref = useRef<HTMLElement>(null);
  const last = useRef<{ entry?: HTMLElement; index: number; typing?: boolean }>({ index: 0 }).current;
  const all = () => [...(ref.current?.querySelectorAll<HTMLElement>(".inbox-entry") ?? [])];

  useLayoutEffect(() => {
    if (!last.entry) return;
    if (last.entry.isConnected) {
      last.index = all().indexOf(last.entry);
      return;
    }
    last.entry = undefined;
    // The rest of a sentence whose field has gone must not be taken for keys.
    if (!last.typing && document.activeElement === document.body) ref.current?.focus({ preventScroll: true });
  });

  function onFocusIn({ target }: FocusEvent) {
    last.entry = entryAround(target);
    last.typing = isField(target);
    if (last.entry) last.index = all().indexOf(last.entry);
  }

  function move(from: HTMLElement | undefined, step: number) {
    const entries = all();
    const index = from ? entries.indexOf(from) + step : last.index + Math.min(step, 0);
    const entry = entries[Math.max(0, Math.min(index, entries.length - 1))];
    entry?.focus({ preventScroll: true });
    entry?.scrollIntoView({ block: "nearest" });
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || composing(event)) return;
    const entry = entryAround(target);
    const [step, button] = [STEPS[key], BUTTONS[key]];
    last.typing = isField(target) && key !== "Enter";
    if (key === "Escape") (entry && entry !== target ? entry : ref.current)?.focus();
    else if (isField(target)) return;
    else if (step) move(entry, step);
    else if (!entry || event.repeat) return;
    else if (key === "Enter" && target === entry) entry.querySelector("a")?.click();
    else if (key === "r") entry.querySelector<HTMLElement>("input, textarea")?.focus();
    else if (button && isSteady(entry, key)) entry.querySelector<HTMLElement>(button)?.click();
    else return;
    event.preventDefault();
  }

  return { ref, tabIndex: 0, onFocusIn, onKeyDown };
}

/** `j` may have landed on an entry that came a moment before. Dismissing one moves the next, which is no surprise. */
function isSteady({ dataset: { unsteady } }: HTMLElement, key: string): boolean {
  return !unsteady || (unsteady === "moved" && key === "e");
}

function entryAround(target: EventTarget | null): HTMLElement | undefined {
  return (target as Element).closest<HTMLElement>(".inbox-entry") ?? undefined;
}

function isField(target: EventTarget | null): boolean {
  return (target as Element).matches("input, textarea, select");
}
