/** Folds a run of items into the rows that show them. */
import type { Item, ItemOf } from "../api/types";

/** An item and, if it is a tool call, all that its sub-agents did. */
export interface Line {
  readonly item: Item;
  readonly nested: Item[];
}

/** One line, or a group: two or more tool calls, with the settled requests and the reasoning between them. */
export type Row = readonly [Line, ...Line[]];

export function arrange(items: readonly Item[]): Row[] {
  const rows: Row[] = [];
  let run: Line[] = [];
  function endRun() {
    const end = run.findLastIndex(({ item }) => item.kind !== "reasoning") + 1;
    const grouped = run.filter(({ item }) => item.kind === "tool").length > 1 ? end : 0;
    if (grouped) rows.push(run.slice(0, grouped) as unknown as Row);
    for (const line of run.slice(grouped)) rows.push([line]);
    run = [];
  }
  for (const line of nest(items)) {
    const { item } = line;
    if (run.length && (!continuesRun(item) || item.parent !== run[0]?.item.parent)) endRun();
    if (run.length || isPlainCall(item)) run.push(line);
    else rows.push([line]);
  }
  endRun();
  return rows;
}

/** The index of the row that holds the item with this id, or of the last row before it. */
export function rowAt(rows: readonly Row[], id: number): number {
  return Math.max(
    0,
    rows.findLastIndex(([{ item }]) => item.id <= id),
  );
}

export function sameItems(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

export function hasFailed(item: Item): boolean {
  return item.kind === "tool" && (item.status === "failed" || (item.status === "done" && !!item.exit_code));
}

/** A sub-agent's item goes under the outermost call that is among the items, and otherwise stays where it is. */
function nest(items: readonly Item[]): Line[] {
  const lines: Line[] = [];
  const homes = new Map<number | null, Line>();
  for (const item of items) {
    if (item.kind === "reasoning" && !item.text) continue; // An encrypted one has nothing to show.
    const home = homes.get(item.parent);
    const line = home ?? { item, nested: [] };
    if (home) home.nested.push(item);
    else lines.push(line);
    if (item.kind === "tool") homes.set(item.id, line);
  }
  return lines;
}

function continuesRun(item: Item): boolean {
  return isPlainCall(item) || item.kind === "reasoning" || (item.kind === "request" && item.status !== "open");
}

/** An image, a countdown or a sub-agent is worth seeing without opening anything. */
function isPlainCall(item: Item): item is ItemOf<"tool"> {
  return (
    item.kind === "tool" &&
    !item.agent &&
    item.category !== "sleep" &&
    item.category !== "image" &&
    !item.images?.length
  );
}
