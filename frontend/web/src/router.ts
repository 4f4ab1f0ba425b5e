import { signal } from "@preact/signals";

/** Relative to the document's base, like every URL of the page. */
export const paths = { home: "", new: "new", fleet: "fleet", session: (id: string) => `sessions/${id}` };

export const activeUrl = signal(addressed());

export function open(url: string, _options: { beside?: boolean } = {}): void {
  history.pushState(null, "", new URL(url || "./", document.baseURI));
  activeUrl.value = addressed();
}

addEventListener("popstate", () => {
  activeUrl.value = addressed();
});

function addressed(): string {
  return location.pathname.slice(new URL(document.baseURI).pathname.length) + location.search;
}
