/** A plugin's commands, what leads to them, and its themes. */
import { themes } from "../../settings/preferences";
import { statusChips } from "../../status/StatusBar";
import { Icon } from "../../ui/Icon";
import { type Command, commands, keyBindings, menus, runCommand } from "../../workspace/commands";
import { currentContext } from "../../workspace/context";
import { native } from "../../workspace/keys";
import { holds } from "../../workspace/when";
import { type ActivePlugin, iconOf, type Undo } from "./ActivePlugin";
import type { Chip, Keys, MenuEntry, Place, Theme } from "./types";

/** A group of their own, below the core's entries. */
const MENU_ORDER = 900;
const STROKE = /^(ctrl\+)?(meta\+)?(alt\+)?(shift\+)?([^\sA-Z]|[a-z][a-z\d]+)$/;
const EDITING = ["a", "c", "f", "v", "x", "y", "z", "shift+z", "enter"].map((key) => `mod+${key}`);

export function addCommand(plugin: ActivePlugin, command: Place & Pick<Command, "run">): Undo {
  return commands.register(plugin.scoped(command.id), {
    title: () => plugin.translate(command.title),
    icon: iconOf(command),
    when: command.when ?? undefined,
    run: command.run,
  });
}

export function addMenuEntry(plugin: ActivePlugin, { location, when, ...entry }: MenuEntry): Undo {
  const command = commandOf(plugin, entry.command);
  return menus.register(`${location}:${command}`, { location, command, when: when ?? undefined, order: MENU_ORDER });
}

export function addKeyBinding(plugin: ActivePlugin, { keys, when, ...binding }: Keys): Undo {
  const command = commandOf(plugin, binding.command);
  const strokes = native(keys).split(" ");
  if (!strokes.every((stroke) => STROKE.test(stroke)) || !/^(ctrl|meta|alt)\+/.test(native(keys))) {
    throw new Error(`"${keys}" is not like "ctrl+, j" or "mod+shift+j"`);
  }
  const begins = (whole: string, start: string) => `${native(whole)} `.startsWith(`${native(start)} `);
  const taken = [
    ...keyBindings.all().map(([, other]) => other),
    ...EDITING.map((keys) => ({ keys, command: "editing" })),
  ];
  const rival = taken.find((other) => begins(other.keys, keys) || begins(keys, other.keys));
  if (rival) throw new Error(`"${keys}" is taken by ${rival.command}`);
  return keyBindings.register(`${command} ${keys}`, { keys, command, when: when ?? undefined });
}

export function addStatusChip(plugin: ActivePlugin, chip: Chip): Undo {
  const command = chip.command && commandOf(plugin, chip.command);
  return statusChips.register(plugin.scoped(chip.id), ({ session }) => {
    if (!holds(chip.when ?? undefined, currentContext({ session }))) return null;
    const title = plugin.translate(chip.title);
    return (
      <>
        {chip.icon && <Icon name={iconOf(chip)} />}
        {command ? (
          <button type="button" class="text-button ellipsis" onClick={() => runCommand(command, { session })}>
            {title}
          </button>
        ) : (
          <span class="ellipsis">{title}</span>
        )}
      </>
    );
  });
}

export function addTheme(plugin: ActivePlugin, { id, title, scheme, colors }: Theme): Undo {
  const style = getComputedStyle(document.documentElement);
  const stray = Object.keys(colors).find((token) => !CSS.supports("color", style.getPropertyValue(`--${token}`)));
  if (stray) throw new Error(`"${stray}" is not one of the page's colours`);
  return themes.register(plugin.scoped(id), { title: () => plugin.translate(title), scheme, colors });
}

function commandOf(plugin: ActivePlugin, name: string): string {
  if (!commands.get(plugin.scoped(name))) throw new Error(`There is no command "${name}"`);
  return plugin.scoped(name);
}
