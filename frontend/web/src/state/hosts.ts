import { computed, effect, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Host } from "../api/types";
import { connection, sessions } from "./live";
import { poll } from "./polling";

/** The one that answers comes first. */
export const hosts = signal<readonly Host[]>([]);
export const hostsError = signal<string | undefined>(undefined);
/** Kept apart from `hosts`: a home is still needed when its host is away, and does not change with every refresh. */
const homes = signal<ReadonlyMap<string, string>>(new Map());
let [asked, answered] = [0, 0];

/** A path as its host's user would write it. */
export function shortPath(host: string, path: string): string {
  const home = homes.value.get(host);
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export async function refreshHosts(): Promise<void> {
  const turn = ++asked;
  try {
    const found = await reply(api.GET("/api/v1/hosts"));
    if (turn < answered) return; // A slow reply would undo what a later one has shown.
    answered = turn;
    hosts.value = found;
    hostsError.value = undefined;
    noteHomes(found);
  } catch (error) {
    hostsError.value = (error as Error).message;
  }
}

/** Refreshes the hosts now, and then at this interval while the component lives and the page is visible. */
export function useFreshHosts(intervalMs: number): void {
  useEffect(() => poll(refreshHosts, intervalMs), [intervalMs]);
}

function noteHomes(found: readonly Host[]): void {
  const known = homes.peek();
  const news = found.flatMap(({ name, vitals }) =>
    vitals && known.get(name) !== vitals.home ? [[name, vitals.home] as const] : [],
  );
  if (news.length > 0) homes.value = new Map([...known, ...news]);
}

const someHomeIsUnknown = computed(() =>
  sessions.value?.some(({ host, state }) => state !== "stale" && !homes.value.has(host)),
);

effect(() => {
  if (connection.value === "online") void refreshHosts();
});

effect(() => {
  if (someHomeIsUnknown.value) void refreshHosts();
});
