import { expect, test } from "vitest";
import { type Catalogue, keysNamedIn, type Message } from "./catalogue";

const files = import.meta.glob<Catalogue>("../**/strings/*.ts", { eager: true, import: "default" });
const english = Object.entries(files).filter(([path]) => path.endsWith("/en.ts"));
const translations = english.flatMap(([path, original]) =>
  ["zh", "ja"].map((language) => [path.replace(/en\.ts$/, `${language}.ts`), original] as const),
);

function placeholders(catalogue: Catalogue): Record<string, string> {
  const names = (message: Message) => (typeof message === "string" ? message : message.other).match(/{\w+}/g);
  return Object.fromEntries(
    Object.entries(catalogue).map(([key, message]) => [key, [...new Set(names(message))].sort().join()]),
  );
}

test.each(translations)("%s has the keys and placeholders of the English", (path, original) => {
  expect(placeholders(files[path] ?? {})).toEqual(placeholders(original));
});

test("no two features have a key in common", () => {
  const keys = english.flatMap(([, catalogue]) => Object.keys(catalogue));
  expect(keys).toContain("app.name");
  expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
});

test("every key is named in the code, which is how its English gets into the build", () => {
  const sources = import.meta.glob<string>(["../**/*.{ts,tsx}", "!**/strings/*", "!**/*.{test,d}.ts"], {
    eager: true,
    query: "?raw",
    import: "default",
  });
  const keys = english.flatMap(([, catalogue]) => Object.keys(catalogue));
  const named = new Set(keysNamedIn(Object.values(sources).join("\n"), keys));
  expect(keys.filter((key) => !named.has(key))).toEqual([]);
});
