/** Keeps the page's registries in step with the list of plugins. */
import { batch, signal } from "@preact/signals";
import type { Plugin } from "../../api/types";
import { theme, themes } from "../../settings/preferences";
import { ActivePlugin } from "./ActivePlugin";
import { addDeclared } from "./declared";
import { runModule } from "./trusted";

const active = new Map<string, ActivePlugin>();
const followed = signal<readonly Plugin[]>([]);
/** Those whose modules have yet to register their parts. */
const starting = signal<readonly ActivePlugin[]>([]);

export function follow(wanted: readonly Plugin[]): void {
  const keyed = new Map(wanted.map((plugin) => [`${plugin.digest} ${plugin.module_trusted}`, plugin]));
  batch(() => {
    followed.value = wanted;
    for (const [key, plugin] of active) {
      if (keyed.has(key)) continue;
      plugin.stop();
      active.delete(key);
      noteSettled(plugin);
    }
    for (const [key, plugin] of keyed) if (!active.has(key)) active.set(key, start(plugin));
  });
  dropAbsentTheme();
}

/** Whether all that this plugin registers at its start is there. */
export function hasStarted(plugin: Plugin): boolean {
  return followed.value.includes(plugin) && starting.value.every(({ id }) => id !== plugin.id);
}

function start({ manifest, module_trusted }: Plugin): ActivePlugin {
  const plugin = new ActivePlugin(manifest);
  addDeclared(plugin);
  if (manifest.module && module_trusted) {
    starting.value = [...starting.value, plugin];
    void runModule(plugin, manifest.module).then(() => {
      noteSettled(plugin);
      dropAbsentTheme();
    });
  }
  return plugin;
}

function noteSettled(plugin: ActivePlugin): void {
  starting.value = starting.value.filter((other) => other !== plugin);
}

function dropAbsentTheme(): void {
  const id = theme.value;
  if (id.includes(".") && !themes.get(id) && starting.value.length === 0) theme.value = "system";
}
