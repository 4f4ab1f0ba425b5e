import fc from "fast-check";
import { expect, test } from "vitest";
import { holds } from "./when";

const context = { yes: true, no: false, session: { state: "idle", turns: 2, pid: null } };

test.each([
  ["session.state == 'idle' && session.turns != 3", true],
  ["session.pid == null && session.absent.deeper == null", true],
  ["yes || no && no", true],
  ["session.turns == '2'", false],
  ["session.constructor", false],
  ["'a && b' == 'a && b'", true],
])("%s is %s", (condition, expected) => {
  expect(holds(condition, context)).toBe(expected);
});

test.each(["", "yes no", "(yes", "yes &&", "yes = no", "session.state == 'idle"])("`%s` is refused", (condition) => {
  expect(() => holds(condition, context)).toThrow(`in the condition "${condition}"`);
});

test("operators mean what they do in logic", () => {
  const { formula } = fc.letrec<{ formula: [string, boolean] }>((tie) => ({
    formula: fc.oneof(
      { maxDepth: 4 },
      fc.boolean().map((value): [string, boolean] => [value ? "yes" : "no", value]),
      tie("formula").map(([text, value]): [string, boolean] => [`!${text}`, !value]),
      fc
        .tuple(tie("formula"), tie("formula"), fc.boolean())
        .map(([[a, x], [b, y], and]): [string, boolean] =>
          and ? [`(${a}&&${b})`, x && y] : [`(${a} || ${b})`, x || y],
        ),
    ),
  }));
  fc.assert(
    fc.property(formula, ([text, value]) => holds(text, context) === value),
    { seed: 1 },
  );
});
