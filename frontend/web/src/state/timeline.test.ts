import fc from "fast-check";
import { expect, test } from "vitest";
import type { Item, ItemOf, Operation, Ops, Page, Session, Snapshot } from "../api/types";
import { consecutive, follows, fromSnapshot, isOpen, trimmed, withEarlier, withOps } from "./timeline";

const PAGE = 3;

/** The server's side, as plainly as it can be written. */
class Server {
  readonly items = new Map<number, ItemOf<"assistant">>();
  private lastId = 0;
  private seq = 0;
  private unsent: Operation[] = [];

  change(verb: string, pick: number): void {
    const all = [...this.items.values()];
    const candidates = all.filter((item) => isOpen(item) !== (verb === "revise"));
    const item = candidates[pick % candidates.length];
    if (verb === "add" || !item) {
      const status = pick % 2 ? "open" : "done";
      this.put({
        kind: "assistant",
        id: ++this.lastId,
        time: 0,
        parent: null,
        model: null,
        requested_model: null,
        effort: null,
        account: null,
        text: "",
        status,
      });
    } else if (verb === "append") {
      this.items.set(item.id, { ...item, text: `${item.text}${pick},` });
      this.unsent.push({ op: "append", id: item.id, text: `${pick},` });
    } else if (verb === "remove") {
      this.items.delete(item.id);
      this.unsent.push({ op: "remove", id: item.id });
    } else {
      this.put({ ...item, status: "done", time: pick });
    }
  }

  frame(): Ops {
    const ops = this.unsent.splice(0);
    this.seq += ops.length;
    return { type: "ops", session: "s", epoch: "e", seq: this.seq, ops };
  }

  page(before = Number.POSITIVE_INFINITY): Page {
    const earlier = [...this.items.values()].filter(({ id }) => id < before);
    return { items: earlier.slice(-PAGE), more: earlier.length > PAGE };
  }

  snapshot(): Snapshot {
    const page = this.page();
    const open = [...this.items.values()].filter((item) => isOpen(item) && !page.items.includes(item));
    return { type: "snapshot", session: "s", epoch: "e", seq: this.frame().seq, summary: {} as Session, page, open };
  }

  private put(item: ItemOf<"assistant">): void {
    this.items.set(item.id, item);
    this.unsent.push({ op: "put", item });
  }
}

const CHANGES = ["add", "add", "add", "append", "append", "close", "revise", "remove"];
const steps = fc.array(
  fc.tuple(fc.constantFrom(...CHANGES, "deliver", "deliver", "snapshot", "ask", "ask", "answer", "trim"), fc.nat(99)),
  { maxLength: 120, size: "max" },
);

test("a client ends with the server's timeline, however frames, pages and snapshots interleave", () => {
  const property = fc.property(steps, (script) => {
    const server = new Server();
    let timeline = fromSnapshot(server.snapshot());
    let inFlight: { before: number; page: Page } | undefined;
    for (const [verb, pick] of script) {
      if (verb === "deliver") {
        const frame = server.frame();
        expect(follows(timeline, frame)).toBe(true);
        timeline = withOps(timeline, frame);
      } else if (verb === "snapshot") {
        [timeline, inFlight] = [fromSnapshot(server.snapshot()), undefined];
      } else if (verb === "ask") {
        inFlight = timeline.start ? { before: timeline.start, page: server.page(timeline.start) } : undefined;
      } else if (verb === "answer") {
        if (inFlight?.before === timeline.start) timeline = withEarlier(timeline, inFlight.page);
        inFlight = undefined;
      } else if (verb === "trim") {
        timeline = trimmed(timeline, PAGE + 1);
      } else {
        server.change(verb, pick);
      }
    }
    timeline = withOps(timeline, server.frame());
    const expected: Item[] = [...server.items.values()];
    expect(consecutive(timeline)).toEqual(expected.filter(({ id }) => id >= timeline.start));
    while (timeline.start) timeline = withEarlier(timeline, server.page(timeline.start));
    expect(timeline.items).toEqual(expected);
  });
  fc.assert(property, { seed: 20_240_229, numRuns: 1_500 });
});

test("a frame that repeats, skips or is of another epoch does not follow", () => {
  const server = new Server();
  const timeline = fromSnapshot(server.snapshot());
  const [first, second] = [1, 2].map(() => {
    server.change("add", 0);
    return server.frame();
  }) as [Ops, Ops];
  expect(follows(withOps(timeline, first), first)).toBe(false);
  expect(follows(timeline, second)).toBe(false);
  expect(follows(timeline, { ...first, epoch: "other" })).toBe(false);
});
