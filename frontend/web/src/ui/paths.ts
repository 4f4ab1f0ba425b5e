import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** The folder of the session in view. Without one, paths are shown whole. */
export const SessionFolder = createContext<string | undefined>(undefined);

/** A path inside the session's folder, without that folder. Anything else is left as it is. */
export function useRelativePath(path: string): string {
  const folder = useContext(SessionFolder);
  return folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
}
