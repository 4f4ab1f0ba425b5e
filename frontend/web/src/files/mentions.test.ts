import fc from "fast-check";
import { expect, test } from "vitest";
import type { Mention } from "../chat/linkifiers";
import { mentionedFile } from "./mentions";

const session = { id: "s", host: "h", cwd: "/work/app" };

test.each<[Mention["source"], string, string, number?]>([
  ["code", "src/a.py:12", "src/a.py", 12],
  ["code", "./src/a.py:12:4", "src/a.py", 12],
  ["code", "main.rs:3-9", "main.rs", 3],
  ["code", "tools/Makefile:7", "tools/Makefile", 7],
  ["code", "app/[id]/页面.tsx", "app/[id]/页面.tsx"],
  ["tool", "/work/app/LICENSE", "LICENSE"],
  ["link", "docs/my%20notes.md#L5-L8", "docs/my notes.md", 5],
  ["link", "file:///work/app/a.py:2", "a.py", 2],
  ["link", "README.md#install", "README.md"],
  ["link", "100%.txt", "100%.txt"],
  ["diff", "odd name:1", "odd name:1"],
])("%s %s is a file", (source, text, path, line) => {
  expect(mentionedFile({ source, text, session })).toEqual({ path, line });
});

test.each<[Mention["source"], string]>([
  ["code", "console.log"],
  ["code", "example.com:8080"],
  ["code", "and/or"],
  ["code", "src/*.py"],
  ["code", "https://example.com/a.py"],
  ["tool", "cat src/a.py"],
  ["code", "/work/application/a.py"],
  ["diff", "../other/a.py"],
  ["link", "javascript:alert(1)"],
  ["link", "#heading"],
])("%s %s is none", (source, text) => {
  expect(mentionedFile({ source, text, session })).toBeUndefined();
});

test("a document's links start from its own folder", () => {
  const found = mentionedFile({ source: "link", text: "../img/a.png", session: { ...session, linksFrom: "docs/en" } });
  expect(found?.path).toBe("docs/img/a.png");
});

test("no link can leave the file pane's URL", () => {
  const piece = fc.constantFrom("..", ".", "/", "%2e", "%2f", "%", "a", "work", "app", "#", ":1");
  const staysInside = (text: string) =>
    !mentionedFile({ source: "link", text, session })
      ?.path.split("/")
      .some((segment) => ["", ".", ".."].includes(segment));
  fc.assert(fc.property(fc.string({ unit: piece }), staysInside), { seed: 1, numRuns: 1_000 });
});
