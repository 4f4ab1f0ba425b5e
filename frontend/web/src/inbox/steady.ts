import { useLayoutEffect, useRef } from "preact/hooks";

const STEADY_AFTER_MS = 600;

/**
 * Gives an element `data-unsteady` for a moment after it has arrived or moved, or its subject has changed. It is set
 * before the browser paints, so no click or key can come between the move and the mark.
 */
export function useSteadiness(subject: unknown) {
  const ref = useRef<HTMLElement>(null);
  const last = useRef<{ top?: number; subject?: unknown; timer?: ReturnType<typeof setTimeout> }>({}).current;
  useLayoutEffect(() => {
    if (!ref.current) return;
    const { dataset, offsetTop: top } = ref.current;
    const arrived = last.top === undefined || subject !== last.subject;
    if (!arrived && top === last.top) return;
    dataset.unsteady = arrived ? "arrived" : (dataset.unsteady ?? "moved");
    clearTimeout(last.timer);
    Object.assign(last, { top, subject, timer: setTimeout(() => delete dataset.unsteady, STEADY_AFTER_MS) });
  });
  return ref;
}
