import { expect, test } from "vitest";
import { ranked } from "./fuzzy";

const titles = ["Reset the database", "Open settings", "Settings", "Split right", "設定を開く"];

test.each([
  ["", titles],
  ["set", ["Settings", "Open settings", "Reset the database"]],
  ["right sp", ["Split right"]],
  ["splr", ["Split right"]],
  ["ＯＰＥＮ", ["Open settings"]],
  ["設開", ["設定を開く"]],
  ["zebra", []],
])("%j finds %j", (query, found) => {
  expect(ranked(titles, query, String)).toEqual(found);
});
