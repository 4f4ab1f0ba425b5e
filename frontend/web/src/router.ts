import { signal } from "@preact/signals";

export type Route =
  { view: "home" } | { view: "new" } | { view: "fleet" } | { view: "session"; id: string } | { view: "missing" };

/** Relative to the document's base, like every URL of the page. */
export const paths = { home: "./", new: "new", fleet: "fleet", session: (id: string) => `sessions/${id}` };

export const route = signal(currentRoute());

export function navigate(path: string): void {
  history.pushState(null, "", new URL(path, document.baseURI));
  route.value = currentRoute();
}

addEventListener("popstate", () => {
  route.value = currentRoute();
});

function currentRoute(): Route {
  const path = location.pathname.slice(new URL(document.baseURI).pathname.length);
  if (path === "") return { view: "home" };
  if (path === paths.new) return { view: "new" };
  if (path === paths.fleet) return { view: "fleet" };
  const id = /^sessions\/([\w-]{1,64})$/.exec(path)?.[1];
  return id ? { view: "session", id } : { view: "missing" };
}
