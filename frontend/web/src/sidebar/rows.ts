/** The sidebar as a flat list of rows of known height, so that only those in view need drawing. */
import type { Session } from "../api/types";

/** In rem. */
const HEIGHTS = { group: 2.25, session: 3.25 };

export type Heading =
  { of: "starred" | "archived" } | { of: "host"; host: string } | { of: "project"; host: string; cwd: string };

interface Placed {
  key: string;
  parent?: string;
  top: number;
  height: number;
}
export type GroupRow = Placed & { heading: Heading; members: readonly Session[]; open: boolean };
export type SessionRow = Placed & { session: Session; apart: boolean };
export type Row = GroupRow | SessionRow;

export const ARCHIVE = "archived";

/** Starred sessions, then each host's projects, then the archive. Groups come in the order of their first members. */
export function layOut(sessions: readonly Session[], isOpen: (group: string) => boolean): Row[] {
  const rows: Row[] = [];

  function addGroup(heading: Heading, members: readonly Session[] | undefined, parent?: string) {
    if (!members) return;
    const key = Object.values(heading).join("/");
    const open = isOpen(key);
    rows.push({ key, parent, top: heightOf(rows), height: HEIGHTS.group, heading, members, open });
    if (!open) return;
    if (heading.of === "host") {
      for (const [cwd, inFolder] of groupBy(members, projectOf))
        addGroup({ of: "project", host: heading.host, cwd }, inFolder, key);
      return;
    }
    const apart = heading.of !== "project";
    for (const session of members)
      rows.push({ key: session.id, parent: key, top: heightOf(rows), height: HEIGHTS.session, session, apart });
  }

  const shelves = groupBy(sessions, ({ archived, starred }) => (archived ? ARCHIVE : starred ? "starred" : "rest"));
  addGroup({ of: "starred" }, shelves.get("starred"));
  for (const [host, onHost] of groupBy(shelves.get("rest") ?? [], (session) => session.host))
    addGroup({ of: "host", host }, onHost);
  addGroup({ of: ARCHIVE }, shelves.get(ARCHIVE));
  return rows;
}

/** The folder that the person chose, which for a session in a worktree is not where it runs. */
export function projectOf({ worktree, cwd }: Session): string {
  return worktree?.project ?? cwd;
}

export function heightOf(rows: readonly Row[]): number {
  const last = rows.at(-1);
  return last ? last.top + last.height : 0;
}

function groupBy(sessions: readonly Session[], keyOf: (session: Session) => string): Map<string, Session[]> {
  const groups = new Map<string, Session[]>();
  for (const session of sessions) {
    const key = keyOf(session);
    const group = groups.get(key);
    if (group) group.push(session);
    else groups.set(key, [session]);
  }
  return groups;
}
