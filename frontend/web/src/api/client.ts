import { signal } from "@preact/signals";
import createClient from "openapi-fetch";
import { t } from "../i18n";
import type { paths } from "./schema";
import type { Problem } from "./types";

export const loggedOut = signal(false);

export const api = createClient<paths>({ baseUrl: document.baseURI });

export function apiUrl(path: string): string {
  return new URL(`api/v1/${path}`, document.baseURI).href;
}

export function promptImageUrl(session: string, prompt: string, index: number): string {
  return apiUrl(`sessions/${session}/prompts/${prompt}/images/${index}`);
}

/** The parameters of a route under one session. */
export function ofSession(session: string) {
  return { path: { session } };
}

/** The server said no. `code` tells one reason from another. */
export class Refused extends Error {
  constructor(
    reason: string,
    readonly code?: string,
  ) {
    super(reason);
  }
}

/** The body of a reply, or an error whose message is fit to show. */
export async function reply<Body>(call: Promise<{ data?: Body; error?: Problem; response: Response }>): Promise<Body> {
  const { data, error, response } = await call.catch((cause) => {
    throw new Error(t("error.unreachable"), { cause });
  });
  if (response.status === 401) loggedOut.value = true;
  if (!response.ok) throw new Refused(error?.reason ?? t("error.status", { status: response.status }), error?.code);
  return data as Body;
}
