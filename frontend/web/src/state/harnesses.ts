/** Each host's kinds of agent, asked for only when a view shows them. */
import { computed, effect, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Harness, Mode, Session } from "../api/types";
import { connection, pluginChanges, sessions } from "./live";

const known = signal<ReadonlyMap<string, Harness>>(new Map());
const online = computed(() => connection.value === "online");

/** Any host's name for a harness will do, so a list of sessions needs no request for each host. */
export function harnessName({ harness }: Pick<Session, "harness">): string {
  return known.value.get(harness)?.name ?? harness;
}

export function knownHarnesses(): Harness[] {
  return [...known.value.values()];
}

export function harnessModes(session?: Session): readonly Mode[] {
  return session ? (known.value.get(session.harness)?.modes ?? [session.mode]) : [];
}

export function harnessHasService(session?: Session): boolean {
  return !!session && !!known.value.get(session.harness)?.service;
}

/** With `versions` the host runs each program, which takes seconds the first time. */
export function useHarnesses(host?: string, versions = false): { harnesses?: readonly Harness[]; error?: string } {
  const [found, setFound] = useState<{ host?: string; harnesses?: Harness[]; error?: string }>();
  const connected = online.value;
  const plugins = pluginChanges.value;
  useEffect(() => {
    if (!connected) return;
    let wanted = true;
    listHarnesses({ host, versions }).then(
      (harnesses) => wanted && setFound({ host, harnesses }),
      (error) => wanted && setFound({ host, error: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [host, versions, connected, plugins]);
  return found && found.host === host ? found : {};
}

async function listHarnesses(query: { host?: string; versions?: boolean }): Promise<Harness[]> {
  const found = await reply(api.GET("/api/v1/harnesses", { params: { query } }));
  known.value = new Map([...known.value, ...found.map((harness) => [harness.id, harness] as const)]);
  return found;
}

/** The hosts with sessions of a harness that no list has named yet, such as one from a plugin that only they have. */
const unnamedOn = computed(() => {
  const unnamed = known.value.size ? (sessions.value ?? []).filter(({ harness }) => !known.value.has(harness)) : [];
  return [...new Set(unnamed.filter(({ state }) => state !== "stale").map(({ host }) => host))].sort().join(" ");
});

effect(() => {
  if (!pluginChanges.value) return;
  for (const host of unnamedOn.value.split(" ").filter(Boolean)) listHarnesses({ host }).catch(console.error);
});

effect(() => {
  // The count grows at each connection too. After a failure, ids stand in for names until then.
  if (pluginChanges.value) listHarnesses({}).catch(console.error);
});
