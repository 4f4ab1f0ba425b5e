import type { ComponentType } from "preact";
import { Registry } from "../registry";
import type { IconName } from "../ui/Icon";

/** The named parts of a pane's path, and its query. */
export type Params = Record<string, string>;

export interface PaneKind<Props = Params> {
  /** Such as `sessions/:session/files/*path`: `:name` is one segment, `*name` all the rest, which may be empty. */
  path: string;
  title(params: Props): string;
  icon: IconName;
  /** Gets the params as its props. */
  component: ComponentType<Props>;
  /** Tells this kind's tabs apart. By default the path does, and a new query goes to the tab that is open. */
  identity?(params: Props): string;
}

export interface Located {
  id: string;
  kind: PaneKind;
  params: Params;
}

export const panes = new Registry<PaneKind>();

export function registerPane<Props>(id: string, kind: PaneKind<Props>): () => void {
  return panes.register(id, kind as unknown as PaneKind);
}

/** The URL, relative to the document's base, of a pane. Params that its path does not name go in the query. */
export function paneUrl(id: string, params: Record<string, string | number | undefined> = {}): string {
  const kind = panes.get(id);
  if (!kind) throw new Error(`"${id}" is not a kind of pane`);
  const rest = new Map(
    Object.entries(params).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]])),
  );
  const path = kind.path.replace(/([:*])(\w+)/g, (_, sign, name) => {
    const encoded = encodeURIComponent(rest.get(name) ?? "");
    rest.delete(name);
    return sign === "*" ? encoded.replaceAll("%2F", "/") : encoded;
  });
  return rest.size ? `${path}?${new URLSearchParams([...rest])}` : path;
}

/** Of two kinds whose paths fit, the later one wins. */
export function locate(url: string): Located | undefined {
  const [, path = "", query] = /^([^?#]*)(\?[^#]*)?/.exec(url) ?? [];
  for (const [id, kind] of panes.all().reverse()) {
    const pattern = kind.path.replace(/:(\w+)/g, "(?<$1>[^/]+)").replace(/\/\*(\w+)/, "(?:/|$$)(?<$1>.*)");
    const found = new RegExp(`^${pattern}$`).exec(path);
    if (!found) continue;
    const params = Object.fromEntries(new URLSearchParams(query));
    for (const [name, value] of Object.entries(found.groups ?? {})) params[name] = decoded(value);
    return { id, kind, params };
  }
}

/** Two URLs with one identity share a tab. */
export function identity(url: string): string {
  const pane = locate(url);
  return pane?.kind.identity ? `${pane.id}:${pane.kind.identity(pane.params)}` : url.replace(/[?#].*/, "");
}

/** Unlike decodeURIComponent, this takes a stray percent sign as it is. */
function decoded(segment: string): string {
  return new URLSearchParams(`=${segment.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? "";
}
