import { signal } from "@preact/signals";

const narrow = matchMedia("(width <= 48rem)");

/** A phone shows either the sidebar or one view. */
export const phone = signal(narrow.matches);

narrow.addEventListener("change", () => {
  phone.value = narrow.matches;
});
