import { batch, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Flaw, Gap, Session } from "../api/types";
import { storeChanges } from "../state/stored";
import { withPage } from "./rows";

export interface Filters {
  host?: string;
  harness?: string;
  cwd?: string;
}

/** Stored conversations, the latest first. Only the stretch in view is kept fresh, so a change costs one page. */
export class Feed {
  /** Undefined until the first answer. */
  readonly rows = signal<readonly Session[] | undefined>(undefined);
  readonly gaps = signal<readonly Gap[]>([]);
  readonly flaws = signal<readonly Flaw[]>([]);
  readonly more = signal(false);
  readonly error = signal<string | undefined>(undefined);
  private wanted = { from: 0, to: 0 };
  /** The rows that were read since the change that it names. */
  private fresh = { from: 0, to: 0, change: -1 };
  private busy = false;
  /** For each row that ended a page, the server's cursor of what follows it. */
  private readonly cursors = new WeakMap<Session, string>();

  constructor(
    private readonly filters: Filters,
    private readonly pageSize: number,
  ) {}

  /** Reads until the rows in this range are fresh. */
  async show(from: number, to: number): Promise<void> {
    this.wanted = { from, to };
    if (this.busy) return;
    this.busy = true;
    try {
      while (!this.isFresh()) await this.readPage();
      this.error.value = undefined;
    } catch (error) {
      this.error.value = (error as Error).message;
    }
    this.busy = false;
  }

  private isFresh(): boolean {
    const { fresh, wanted } = this;
    return fresh.change === storeChanges.peek() && fresh.from <= wanted.from && wanted.to <= fresh.to;
  }

  private async readPage(): Promise<void> {
    const { fresh, wanted } = this;
    const held = this.rows.peek() ?? [];
    const change = storeChanges.peek();
    const goesOn = fresh.change === change && fresh.from <= wanted.from && wanted.from <= fresh.to + this.pageSize;
    const latest = goesOn ? fresh.to : wanted.from;
    const from = held.findLastIndex((row, index) => index < latest && this.cursors.has(row)) + 1;
    const previous = held[from - 1];
    const query = { ...this.filters, limit: this.pageSize, cursor: previous && this.cursors.get(previous) };
    const page = await reply(api.GET("/api/v1/conversations", { params: { query } }));
    const { conversations, next, incomplete, flaws } = page;
    const last = conversations.at(-1);
    if (last && next) this.cursors.set(last, next);
    const { rows, end } = withPage(held, from, conversations, next !== null);
    this.fresh = { from: goesOn ? fresh.from : from, to: next === null ? Infinity : end, change };
    batch(() => {
      this.rows.value = rows;
      this.gaps.value = incomplete;
      this.flaws.value = flaws;
      this.more.value = next !== null;
    });
  }
}

export function useFeed(feed: Feed, from: number, to: number): readonly Session[] | undefined {
  const change = storeChanges.value;
  useEffect(() => {
    if (change) void feed.show(from, to); // Each connection begins with a change.
  }, [feed, from, to, change]);
  return feed.rows.value;
}
