/** The registries of components that have a place in the page. */
import type { ComponentType } from "preact";
import type { Session } from "../api/types";
import { Registry } from "../registry";
import { holds } from "./when";

export interface Slot<Props = object> {
  component: ComponentType<Props>;
  when?: string;
  /** Lowest first; 50 by default. */
  order?: number;
}

export interface ViewerProps {
  session: string;
  path: string;
  line?: number;
}

/** Stacked between the sidebar's header and footer. */
export const sidebarPanels = new Registry<Slot>();

/** The first whose condition holds for `session` is that session's whole pane. The chat comes last. */
export const sessionBodies = new Registry<Slot<{ session: Session }>>();

/** The first whose condition holds for `file` shows it. */
export const viewers = new Registry<Slot<ViewerProps> & { title(): string }>();

/** Buttons in the toolbar of the Changes pane, `when` their condition holds for `session`. */
export const changesActions = new Registry<Slot<{ session: Session }>>();

export const settingsSections = new Registry<Slot & { title(): string }>();

export function matching<Entry extends { when?: string; order?: number }>(registry: Registry<Entry>, context: object) {
  return registry
    .all()
    .filter(([, entry]) => holds(entry.when, context))
    .sort(([, a], [, b]) => (a.order ?? 50) - (b.order ?? 50));
}
