import { effect, type Signal, signal } from "@preact/signals";
import { api, reply } from "../api/client";
import type { Harness, Host, Session } from "../api/types";
import { connection } from "./live";

export const hosts = signal<readonly Host[]>([]);
export const hostsError = signal<string | undefined>(undefined);
const harnesses: Signal<Record<string, readonly Harness[]>> = signal({});

export function harnessesOn(host: string): readonly Harness[] {
  return harnesses.value[host] ?? [];
}

export function harnessName({ host, harness }: Session): string {
  return harnessesOn(host).find(({ id }) => id === harness)?.name ?? harness;
}

/** A path as its host's user would write it. */
export function shortPath(host: string, path: string): string {
  const home = hosts.value.find(({ name }) => name === host)?.vitals?.home;
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export async function refreshHosts(): Promise<void> {
  try {
    hosts.value = await reply(api.GET("/api/v1/hosts"));
    hostsError.value = undefined;
    await Promise.all(hosts.value.map(({ name }) => refreshHarnesses(name)));
  } catch (error) {
    hostsError.value = (error as Error).message;
  }
}

async function refreshHarnesses(host: string): Promise<void> {
  const found = await reply(api.GET("/api/v1/harnesses", { params: { query: { host } } }));
  harnesses.value = { ...harnesses.value, [host]: found };
}

effect(() => {
  if (connection.value === "online") void refreshHosts();
});
