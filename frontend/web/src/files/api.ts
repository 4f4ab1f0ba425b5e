import { api, apiUrl, ofSession, reply } from "../api/client";
import type { components } from "../api/schema";
import { upload, type Watch } from "../api/upload";

export type Entry = components["schemas"]["FolderEntry"];
export type FileInfo = components["schemas"]["FileInfo"];
export type Listing = components["schemas"]["Listing"];
type Uploaded = components["schemas"]["Uploaded"];

/** What a write may replace. With neither, only a new file is written. */
export interface Replacing {
  version?: string;
  overwrite?: boolean;
}

export function listFolder(session: string, path: string, limit: number, after?: string): Promise<Listing> {
  const params = { ...ofSession(session), query: { path, limit, after } };
  return reply(api.GET("/api/v1/sessions/{session}/files", { params }));
}

export function describeFile(session: string, path: string): Promise<FileInfo> {
  return reply(
    api.GET("/api/v1/sessions/{session}/files/info", { params: { ...ofSession(session), query: { path } } }),
  );
}

export async function readFile(session: string, path: string, version: string): Promise<Uint8Array> {
  const params = { ...ofSession(session), query: { path, version } };
  const call = api.GET("/api/v1/sessions/{session}/files/content", { params, parseAs: "arrayBuffer" });
  return new Uint8Array((await reply<ArrayBuffer | undefined>(call)) ?? new ArrayBuffer(0)); // an empty file has no body
}

export function writeFile(session: string, path: string, content: Blob, replacing: Replacing, watch?: Watch) {
  return upload<Uploaded>("PUT", contentUrl(session, path, replacing), content, watch);
}

export function contentUrl(session: string, path: string, more: Replacing = {}): string {
  const query = new URLSearchParams({ path });
  for (const [name, value] of Object.entries(more)) query.set(name, `${value}`);
  return apiUrl(`sessions/${encodeURIComponent(session)}/files/content?${query}`);
}
