import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api, reply } from "../api/client";
import type { AccountQuota } from "../api/types";
import { poll } from "../state/polling";

/** From this share on, a window is shown as nearly spent. */
export const HIGH = 0.8;

export const quotas = signal<AccountQuota[]>();
export const quotasError = signal<string>();

async function refresh(): Promise<void> {
  try {
    quotas.value = await reply(api.GET("/api/v1/quota"));
    quotasError.value = undefined;
  } catch (error) {
    quotasError.value = (error as Error).message;
  }
}

/** Asks at this interval, and whenever one of `inputs` changes. */
export function useFreshQuotas(intervalMs: number, inputs: unknown[] = []): void {
  useEffect(() => poll(refresh, intervalMs), inputs);
}
