import { api, reply } from "../api/client";
import type { Plugin, PluginChange } from "../api/types";
import { refreshPlugins } from "./state";

/** The API's word for all hosts, also those that join later. */
export const EVERY_HOST = "*";

export function paramsOf({ id }: Plugin) {
  return { path: { plugin: id } };
}

export function paramsOn(plugin: Plugin, host: string) {
  return { ...paramsOf(plugin), query: { host } };
}

export function chosenHosts({ every_host, hosts }: Plugin): string[] {
  return every_host ? [EVERY_HOST] : hosts.map(({ name }) => name);
}

export async function changePlugin(plugin: Plugin, change: Partial<PluginChange>): Promise<void> {
  const body = { enabled: null, hosts: null, trust_module: null, digest: null, ...change };
  await reply(api.PATCH("/api/v1/plugins/{plugin}", { params: paramsOf(plugin), body }));
  await refreshPlugins();
}
