/** Paths here are relative to a session's folder, which is itself the empty path. */
import { paneUrl } from "../workspace/panes";

export function fileUrl(session: string, path: string, query: { line?: number; view?: string } = {}): string {
  return paneUrl("file", { session, path, ...query });
}

/** The tree, opened as far as `path`. */
export function treeUrl(session: string, path?: string): string {
  return paneUrl("files", { session, path });
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export function within(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}
