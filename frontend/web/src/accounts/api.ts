import { api, reply } from "../api/client";
import type { HostAccounts } from "../api/types";
import { usePolled } from "../state/polling";

const REFRESH_MS = 5_000;

export interface Place {
  host: string;
  harness: string;
}

/** It polls, since a login ends in a terminal that tells nobody. A new `revision` asks again at once. */
export function useAccounts(host: string, revision = 0) {
  const list = () => reply(api.GET("/api/v1/accounts", { params: { query: { host } } }));
  return usePolled(list, REFRESH_MS, [host, revision]);
}

export function ofHarness({ accounts, pools }: HostAccounts, id: string) {
  return {
    accounts: accounts.filter(({ harness }) => harness === id),
    pools: pools.filter(({ harness }) => harness === id),
  };
}

export function paramsOf({ host, harness }: Place, name: string) {
  return { path: { harness, name }, query: { host } };
}
