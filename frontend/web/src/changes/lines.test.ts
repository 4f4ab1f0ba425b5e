import { expect, test } from "vitest";
import { commentPrompt, parseLines } from "./lines";

test("lines are numbered on their own side", () => {
  const patch = "@@ -3,2 +7,3 @@ f\n a\r\n--b\n++c\n+d\n@@ -20 +30 @@\n-e\n\\ No newline at end of file\n+f\n";
  const numbered = parseLines(patch).flatMap(({ number, text }) => (number ? [`${number}${text}`] : []));
  expect(numbered).toEqual(["7a", "4-b", "8+c", "9d", "20e", "30f"]);
});

test("a quoted line cannot end its fence", () => {
  expect(commentPrompt("Here:", { kind: "added", text: "```" }, " Why? ")).toBe("Here:\n````\n```\n````\nWhy?");
});
