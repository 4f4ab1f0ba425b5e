import fc from "fast-check";
import { expect, test } from "vitest";
import {
  activeGroup,
  blank,
  closed,
  groups,
  type Layout,
  MOST_COLUMNS,
  MOST_ROWS,
  MOST_TABS,
  neighbour,
  placed,
  resized,
  revived,
  sound,
  split,
} from "./layout";

const step = fc.record({
  verb: fc.constantFrom("place", "close", "split", "resize"),
  url: fc.constantFrom("", "a", "b", "c", "d", "e"),
  before: fc.constantFrom(undefined, "", "a", "b"),
  steps: fc.nat(5),
  side: fc.constantFrom("right", "down"),
  share: fc.double({ min: -1, max: 2, noNaN: true }),
});
const tabs = (layout: Layout) => new Set(groups(layout).flatMap((group) => group.tabs));

test("every change leaves a layout that can be stored, and touches no other tab", () => {
  const property = fc.property(fc.array(step, { maxLength: 40, size: "max" }), (script) => {
    let layout = blank;
    const open = new Set<string>();
    for (const { verb, url, before, steps, side, share } of script) {
      const { id } = neighbour(layout, steps);
      if (verb === "place") {
        layout = placed(layout, url, id, before);
        if (url) open.add(url);
        expect(activeGroup(layout)).toMatchObject({ id, shown: url });
      } else if (verb === "close") {
        layout = closed(layout, url);
        open.delete(url);
      } else {
        layout = verb === "split" ? split(layout, id, side) : resized(layout, side, id, share);
      }
      expect(sound(layout)).toBe(true);
      expect(tabs(layout)).toEqual(open);
    }
    expect(revived(JSON.stringify(layout))).toEqual(layout);
  });
  fc.assert(property, { seed: 1 });
});

test("a full group gives up its first tab", () => {
  const urls = Array.from({ length: MOST_TABS + 1 }, (_, number) => `tab${number}`);
  expect(activeGroup(urls.reduce((layout, url) => placed(layout, url, 1), blank)).tabs).toEqual(urls.slice(1));
});

test.each([
  ["right", MOST_COLUMNS],
  ["down", MOST_ROWS],
] as const)("splitting %s ends at %d", (side, most) => {
  let layout = blank;
  for (let wanted = 2; wanted <= most + 1; wanted++) {
    layout = split(layout, layout.active, side);
    expect(groups(layout)).toHaveLength(Math.min(wanted, most));
  }
});

test.each([null, "{", "null", "[]", '{"columns":[],"active":1}'])("%s is no layout", (stored) => {
  expect(revived(stored)).toBe(blank);
});
