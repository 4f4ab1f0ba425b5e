import fc from "fast-check";
import { expect, test } from "vitest";
import type { Session } from "../api/types";
import { heightOf, layOut } from "./rows";

const lists = fc
  .array(
    fc.record({
      host: fc.constantFrom("a", "starred", "archived"),
      cwd: fc.constantFrom("/", "/a", "/a/b"),
      starred: fc.boolean(),
      archived: fc.boolean(),
      run: fc.option(
        fc.record({
          parent: fc.constantFrom(null, "s0", "s1", "s2", "gone"),
          workflow: fc.constantFrom(null, "w"),
          depth: fc.integer({ min: 1, max: 3 }),
        }),
      ),
    }),
  )
  .map((found) => found.map((fields, index) => ({ ...fields, id: `s${index}` }) as Session));

test("each session has one row, unless a group that holds it is closed, and rows neither overlap nor leave gaps", () => {
  const property = fc.property(lists, fc.func(fc.boolean()), (sessions, isOpen) => {
    const rows = layOut(sessions, isOpen);
    const accounted = rows.flatMap((row) => ("session" in row ? [row.session] : row.open ? [] : row.members));
    expect(accounted.map(({ id }) => id).sort()).toEqual(sessions.map(({ id }) => id).sort());
    expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
    expect(rows.map(({ top }) => top)).toEqual(rows.map((_, index) => heightOf(rows.slice(0, index))));
  });
  fc.assert(property, { seed: 1 });
});
