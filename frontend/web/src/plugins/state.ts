import { effect, signal } from "@preact/signals";
import { api, reply } from "../api/client";
import type { Plugin } from "../api/types";
import { pluginChanges } from "../state/live";

/** Undefined until the server has sent them. */
export const plugins = signal<readonly Plugin[]>();
export const pluginsError = signal<string>();
let lastAsk = Promise.resolve();

/** One ask at a time, so that a slow reply cannot undo a later one. */
export function refreshPlugins(): Promise<void> {
  lastAsk = lastAsk.then(async () => {
    try {
      plugins.value = await reply(api.GET("/api/v1/plugins"));
      pluginsError.value = undefined;
    } catch (error) {
      pluginsError.value = (error as Error).message;
    }
  });
  return lastAsk;
}

effect(() => {
  if (pluginChanges.value) void refreshPlugins();
});
