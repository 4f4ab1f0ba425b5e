import fc from "fast-check";
import { expect, test } from "vitest";
import { type Place, withPage } from "./rows";

const store = fc
  .uniqueArray(fc.record({ id: fc.constantFrom(..."abcdefghijkl"), updated: fc.nat(5) }), { selector: ({ id }) => id })
  .map((rows) => rows.toSorted(newestFirst));

function newestFirst(a: Place, b: Place): number {
  return b.updated - a.updated || b.id.localeCompare(a.id);
}

test("reading on through a store that has changed keeps the rows in order, and ends with the store's", () => {
  const property = fc.property(store, store, fc.integer({ min: 1, max: 4 }), (before, after, size) => {
    let held = { rows: before as Place[], end: 0 };
    do {
      held = withPage(held.rows, held.end, after.slice(held.end, held.end + size), held.end + size < after.length);
      expect(held.rows).toEqual(held.rows.toSorted(newestFirst));
      expect(new Set(held.rows.map(({ id }) => id)).size).toBe(held.rows.length);
    } while (held.end < after.length);
    expect(held.rows).toEqual(after);
  });
  fc.assert(property, { seed: 1 });
});
