import fc from "fast-check";
import { expect, test } from "vitest";
import type { Item } from "../api/types";
import { arrange } from "./arrange";

const KINDS = {
  t: { kind: "tool", status: "done", category: "read" },
  i: { kind: "tool", status: "done", category: "read", images: ["a"] },
  r: { kind: "reasoning", text: "hm" },
  q: { kind: "request", status: "allowed" },
  o: { kind: "request", status: "open" },
  a: { kind: "assistant" },
};
type Letter = keyof typeof KINDS;

const item = (letter: string, id: number, parent: number | null = null) =>
  ({ ...KINDS[letter as Letter], id, parent }) as Item;

test.each([
  ["tqrt", "tqrt"],
  ["rttqra", "r ttq r a"],
  ["tqa", "t q a"],
  ["ttot", "tt o t"],
  ["ttitt", "tt i tt"],
])("%s is shown as %s", (letters, expected) => {
  const rows = arrange([...letters].map((letter, id) => item(letter, id)));
  expect(rows.map((row) => row.map((line) => letters[line.item.id]).join("")).join(" ")).toBe(expected);
});

test("every item is shown once, and none apart from its call", () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(KINDS)), fc.option(fc.nat(10), { freq: 2 })));
  const holds = fc.property(steps, (drawn) => {
    const items = drawn.map(([letter, parent], id) => item(letter, id, parent !== null && parent < id ? parent : null));
    const lines = arrange(items).flat();
    expect(lines.flatMap((line) => [line.item, ...line.nested]).sort((a, b) => a.id - b.id)).toEqual(items);
    expect(lines.filter((line) => items[line.item.parent ?? -1]?.kind === "tool")).toEqual([]);
  });
  fc.assert(holds, { seed: 1 });
});
