import { api, reply } from "../api/client";
import { usePolled } from "../state/polling";

const REFRESH_MS = 1_000;

export function useTree(host?: string) {
  return usePolled(() => reply(api.GET("/api/v1/actors/tree", { params: { query: { host } } })), REFRESH_MS, [host]);
}
