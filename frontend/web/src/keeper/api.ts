import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { components } from "../api/schema";
import { usePolled } from "../state/polling";

export type Keeper = components["schemas"]["KeeperStatus"];
export type Kept = components["schemas"]["KeptConversation"];

const POLL_MS = 2_000;

export function useKeeper(host: string, changes: unknown) {
  return usePolled(() => reply(api.GET("/api/v1/keeper", { params: { query: { host } } })), POLL_MS, [host, changes]);
}

export function switchKeeper(host: string, on: boolean): Promise<Keeper> {
  return reply(api.PUT("/api/v1/keeper", { params: { query: { host } }, body: { on } }));
}

/** The last answer stays while the next is on its way. */
export function useLoaded<Value>(load: () => Promise<Value>, inputs: unknown[]) {
  const [loaded, setLoaded] = useState<{ value?: Value; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setLoaded({ value }),
      (error: Error) => wanted && setLoaded(({ value }) => ({ value, error: error.message })),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return loaded;
}
