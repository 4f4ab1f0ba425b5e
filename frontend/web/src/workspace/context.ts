import { computed } from "@preact/signals";
import type { Session } from "../api/types";
import { Registry } from "../registry";
import { activeUrl } from "../router";
import { findSession } from "../state/live";
import { locate, type Params } from "./panes";
import { phone } from "./screen";

export { phone };

/** What a command acts on, and what `when` conditions read. A menu overrides it with what was clicked. */
export interface Context {
  session?: Session;
  pane?: { kind?: string; url: string; params?: Params };
  phone?: boolean;
  [key: string]: unknown;
}

/** Further keys of the context, each read from the rest of it. */
export const contextKeys = new Registry<(context: Context) => unknown>();

/** A pane is about the session that its `session` param names. */
export function paneContext(url: string): Context {
  const pane = locate(url);
  return {
    pane: { kind: pane?.id, url, params: pane?.params },
    session: findSession(pane?.params.session),
  };
}

export const activeSession = computed(() => paneContext(activeUrl.value).session);

export function currentContext(overrides?: Context): Context {
  const given = { phone: phone.value, ...paneContext(activeUrl.value), ...overrides };
  return { ...Object.fromEntries(contextKeys.all().map(([key, read]) => [key, read(given)])), ...given };
}
