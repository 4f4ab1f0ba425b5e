/** The sidebar as a flat list of rows of known height, so that only those in view need drawing. */
import type { Session } from "../api/types";

/** In rem. */
const HEIGHTS = { group: 2.25, session: 3.25 };

export type Heading =
  | { of: "starred" | "archived" }
  | { of: "host"; host: string }
  | { of: "project"; host: string; cwd: string }
  | { of: "children" | "workflow"; id: string };

interface Placed {
  key: string;
  parent?: string;
  top: number;
  height: number;
  /** How many groups of children it is in. */
  depth: number;
}
export type GroupRow = Placed & { heading: Heading; members: readonly Session[]; open: boolean };
export type SessionRow = Placed & { session: Session; apart: boolean };
export type Row = GroupRow | SessionRow;

export const ARCHIVE = "archived";

export function startsClosed(group: string): boolean {
  return group === ARCHIVE || group.startsWith("children/") || group.startsWith("workflow/");
}

/**
 * Starred sessions, then each host's projects, then the archive. Groups come in the order of their first members.
 * A run's session is under its parent, or else with the others of its workflow.
 */
export function layOut(sessions: readonly Session[], isOpen: (group: string) => boolean): Row[] {
  const rows: Row[] = [];

  const byId = new Map(sessions.map((session) => [session.id, session]));
  const families = groupBy(sessions, (session) => (isNested(session, byId) && session.run?.parent) || "");
  const withDescendants = (some: readonly Session[]): Session[] =>
    some.flatMap((session) => [session, ...withDescendants(families.get(session.id) ?? [])]);

  function addGroup(heading: Heading, members: readonly Session[] | undefined, parent?: string, depth = 0) {
    if (!members) return;
    const key = Object.values(heading).join("/");
    const open = isOpen(key);
    rows.push({
      key,
      parent,
      top: heightOf(rows),
      height: HEIGHTS.group,
      depth,
      heading,
      members: withDescendants(members),
      open,
    });
    if (!open) return;
    if (heading.of === "host") {
      for (const [cwd, inFolder] of groupBy(members, projectOf))
        addGroup({ of: "project", host: heading.host, cwd }, inFolder, key);
      return;
    }
    const apart = heading.of !== "project";
    const inner = "id" in heading ? depth + 1 : depth;
    for (const session of members) {
      rows.push({
        key: session.id,
        parent: key,
        top: heightOf(rows),
        height: HEIGHTS.session,
        depth: inner,
        session,
        apart,
      });
      addGroup({ of: "children", id: session.id }, families.get(session.id), session.id, inner);
    }
  }

  const shelves = groupBy(families.get("") ?? [], ({ archived, starred, run }) =>
    archived ? ARCHIVE : starred ? "starred" : run?.workflow ? "workflows" : "rest",
  );
  addGroup({ of: "starred" }, shelves.get("starred"));
  for (const [host, onHost] of groupBy(shelves.get("rest") ?? [], (session) => session.host))
    addGroup({ of: "host", host }, onHost);
  for (const [id, tasks] of groupBy(shelves.get("workflows") ?? [], ({ run }) => run?.workflow ?? ""))
    addGroup({ of: "workflow", id }, tasks);
  addGroup({ of: ARCHIVE }, shelves.get(ARCHIVE));
  return rows;
}

/** Depths rule out a circle. A child that the person has starred or archived goes to that shelf. */
function isNested({ run, starred, archived }: Session, byId: ReadonlyMap<string, Session>): boolean {
  const parent = byId.get(run?.parent ?? "");
  return !!run && !!parent && (parent.run?.depth ?? 0) < run.depth && !starred && (!archived || parent.archived);
}

/** The folder that the person chose, which for a session in a worktree is not where it runs. */
export function projectOf({ guest_of, worktree, cwd }: Session): string {
  return guest_of ?? worktree?.project ?? cwd;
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
