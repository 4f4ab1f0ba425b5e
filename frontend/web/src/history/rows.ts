/** The order of stored conversations, and how a fresh page goes into a list of them. */
import type { Session } from "../api/types";

export type Place = Pick<Session, "updated" | "id">;

/** How many of the rows come before a place. */
export function countBefore(rows: readonly Place[], { updated, id }: Place): number {
  const index = rows.findIndex((row) => (row.updated === updated ? row.id <= id : row.updated < updated));
  return index < 0 ? rows.length : index;
}

/** The page replaces the stretch that it covers, which follows the row at `from - 1`. Returns where it now ends. */
export function withPage<Row extends Place>(rows: readonly Row[], from: number, page: readonly Row[], more: boolean) {
  const ids = new Set(page.map(({ id }) => id));
  const others = (some: readonly Row[]) => some.filter(({ id }) => !ids.has(id));
  const last = page.at(-1);
  const head = [...others(rows.slice(0, from)), ...page];
  const tail = more && last ? others(rows.slice(countBefore(rows, last))) : [];
  return { rows: [...head, ...tail], end: head.length };
}
