import { signal } from "@preact/signals";

/** The time, for views that say how long ago something was. */
export const now = signal(Date.now());

setInterval(() => {
  now.value = Date.now();
}, 30_000);
