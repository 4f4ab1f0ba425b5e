import type { ComponentType } from "preact";
import type { Item, ItemOf } from "../api/types";
import { Registry } from "../registry";
import type { Slot } from "../workspace/slots";

/** A renderer runs again only when its item changes. `session` is an id. */
export interface ItemProps<Kind extends Item["kind"] = Item["kind"]> {
  item: ItemOf<Kind>;
  session: string;
  /** Of a tool call: all that its sub-agents did. */
  nested: readonly Item[];
}

/** By the kind of item. */
export const itemRenderers = new Registry<ComponentType<ItemProps>>();

/** The first whose condition holds for `item` draws it, in place of its kind's renderer. Never a request. */
export const itemViews = new Registry<Slot<ItemProps>>();

export function registerItem<Kind extends Item["kind"]>(kind: Kind, renderer: ComponentType<ItemProps<Kind>>) {
  return itemRenderers.register(kind, renderer as unknown as ComponentType<ItemProps>);
}
