import { api, reply } from "../api/client";
import { refreshHosts } from "../state/hosts";
import { paneUrl } from "../workspace/panes";

export const REFRESH_MS = 2_000;

export interface Place {
  host: string;
  id: string;
}

export type JobAction = "run" | "pause" | "resume" | "stop";

export function paramsOf({ host, id }: Place) {
  return { path: { job: id }, query: { host } };
}

export function urlOf({ host, id }: Place): string {
  return paneUrl("jobs", { host, job: id });
}

export async function changeJob(place: Place, action: JobAction): Promise<void> {
  await reply(api.POST("/api/v1/jobs/{job}", { params: paramsOf(place), body: { action } }));
  await refreshHosts(); // They list the parked jobs.
}
