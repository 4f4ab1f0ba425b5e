import { Registry } from "../registry";
import type { IconName } from "../ui/Icon";
import type { MenuItem } from "../ui/Menu";
import { toast } from "../ui/overlays";
import { type Context, currentContext } from "./context";
import { holds } from "./when";

export interface Command {
  title(context: Context): string;
  icon?: IconName;
  when?: string;
  danger?: boolean;
  /** Its place in the palette and in its menus. */
  order?: number;
  /** False keeps it out of the palette. */
  palette?: boolean;
  /** A failure is shown as a toast. */
  run(context: Context): unknown;
}

export interface MenuEntry {
  /** `session`, `tab`, `sidebar`, or a feature's own. */
  location: string;
  command: string;
  when?: string;
  /** Entries are sorted by this (50 by default), with a line between the hundreds. */
  order?: number;
}

export interface KeyBinding {
  /** Strokes with spaces between them, such as `mod+k` or `ctrl+, n`. `mod` is ⌘ on a Mac and Ctrl elsewhere. */
  keys: string;
  command: string;
  when?: string;
}

export const commands = new Registry<Command>();
export const menus = new Registry<MenuEntry>();
export const keyBindings = new Registry<KeyBinding>();

/** A command with its places in menus and its keys. Returns a function that takes all of them out again. */
export function registerCommand(id: string, command: Command & { menus?: string[]; keys?: string }) {
  const { keys, order } = command;
  holds(command.when, {}); // A malformed condition fails here, not in some later menu.
  const removals = [
    commands.register(id, command),
    ...(command.menus ?? []).map((location) => menus.register(`${location}:${id}`, { location, command: id, order })),
    ...(keys ? [keyBindings.register(id, { keys, command: id })] : []),
  ];
  return () => {
    for (const remove of removals) remove();
  };
}

export function available(id: string, context: Context): Command | undefined {
  const command = commands.get(id);
  return command && holds(command.when, context) ? command : undefined;
}

export async function runCommand(id: string, overrides?: Context): Promise<void> {
  const context = currentContext(overrides);
  try {
    await available(id, context)?.run(context);
  } catch (error) {
    toast((error as Error).message, { level: "error" });
  }
}

export function menuItems(location: string, overrides?: Context): MenuItem[] {
  const context = currentContext(overrides);
  return menus
    .all()
    .map(([, entry]) => ({ ...entry, order: entry.order ?? 50 }))
    .filter((entry) => entry.location === location && holds(entry.when, context))
    .sort((a, b) => a.order - b.order)
    .flatMap(({ command: id, order }) => {
      const command = available(id, context);
      if (!command) return [];
      const { icon, danger } = command;
      return {
        title: command.title(context),
        icon,
        danger,
        group: Math.floor(order / 100),
        run: () => runCommand(id, overrides),
      };
    });
}
