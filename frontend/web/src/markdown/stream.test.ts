import fc from "fast-check";
import { getDefaults, Lexer, type Token, type Tokens } from "marked";
import { afterEach, expect, test, vi } from "vitest";
import { safeHref } from "./links";
import { type Chunk, type CodeToken, MarkdownStream, type Windows, withReferences } from "./stream";

const SEEDED = { seed: 20_240_229, numRuns: 400 };
const TINY: Windows = { narrow: 16, wide: 64 };

const LINES = [
  ...["plain words", "**bold** and `code`", "a [link](https://example.com) 😀", "", "", "", "# Title", "---", "==="],
  ...["- item", "- [x] task", "  - nested", "1. first", "2. second", "  more", "> quote", "    indented"],
  ...["```py", "```", "~~~", "| a | b |\n|---|--:|", "| 1 | 2 |", "<div>", "<!-- note -->", "tab\there\r"],
];
const documents = fc.array(fc.constantFrom(...LINES), { maxLength: 60, size: "max" }).map((lines) => lines.join("\n"));
const noise = fc.string({ unit: fc.constantFrom(..."ab \n\n`*-|>#1.[]:\r", "```", "😀"), maxLength: 400, size: "max" });
const pieceSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function streamed(text: string, sizes: number[], windows?: Windows): Chunk[] {
  const stream = new MarkdownStream({}, windows);
  for (let at = 0, turn = 0; at < text.length; turn++) {
    const size = sizes[turn % sizes.length] as number;
    stream.append(text.slice(at, at + size));
    at += size;
  }
  return stream.chunks();
}

/** What would be shown, without the source text that tokens carry along. */
function meaning(tokens: readonly Token[]): unknown {
  const blocks = tokens.filter(({ type }) => type !== "space");
  return JSON.parse(
    JSON.stringify(blocks, function (key, value) {
      if (key === "raw" || (key === "text" && this.tokens)) return undefined;
      return key === "text" && this.block ? value.trimEnd() : value;
    }),
  );
}

afterEach(() => vi.restoreAllMocks());

test("the result does not depend on how the text arrived", () => {
  const property = fc.property(fc.oneof(documents, noise), pieceSizes, (text, sizes) => {
    expect(streamed(text, sizes, TINY)).toEqual(new MarkdownStream({}, TINY).append(text).chunks());
  });
  fc.assert(property, SEEDED);
});

test("streamed text means what marked makes of the whole, while no block outgrows the widest window", () => {
  const property = fc.property(documents, pieceSizes, (text, sizes) => {
    const whole = Lexer.lex(text.replaceAll("\r", ""), { ...getDefaults(), breaks: true });
    expect(meaning(streamed(text, sizes, { narrow: 16, wide: 4_096 }).flat())).toEqual(meaning(whole));
  });
  fc.assert(property, SEEDED);
});

const numbered = (line: (n: number) => string) => Array.from({ length: 20_000 }, (_, n) => line(n)).join("");
const HUGE = {
  "one line": numbered((n) => `a long word w${n} and `),
  "one word": numbered((n) => `abcdefghijklmn${n}w${n}`),
  "one paragraph": numbered((n) => `this is *line* w${n}\n`),
  "one list": numbered((n) => `- this is item w${n}\n`),
  "one quote": numbered((n) => `> this is line w${n}\n`),
  "one table": `| a | b |\n|---|---|\n${numbered((n) => `| w${n} | some cell |\n`)}`,
  "one code block": `\`\`\`py\n${numbered((n) => `  print("w${n}")  # x\n`)}\`\`\`\nAfter`,
};

test.each(Object.entries(HUGE))("400 KB in %s is parsed a bounded piece at a time", (_, text) => {
  const lexed = vi.spyOn(Lexer.prototype, "lex");
  streamed(text, [97]);
  const lengths = lexed.mock.calls.map(([source]) => source.length);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(16_384);
  expect(lengths.reduce((sum, length) => sum + length)).toBeLessThan(3 * text.length);
});

test("a huge code block stays one block with exactly its text", () => {
  const [code, after] = streamed(HUGE["one code block"], [97]).flat() as [CodeToken, Token];
  expect([...(code.earlier ?? []), code.text].join("")).toBe(HUGE["one code block"].slice(6, -10));
  expect(after).toMatchObject({ type: "paragraph", text: "After" });
});

test("a huge table and a huge list keep every entry", () => {
  const tables = streamed(HUGE["one table"], [97]).flat() as Tokens.Table[];
  const lists = streamed(HUGE["one list"], [97]).flat() as Tokens.List[];
  expect(tables.flatMap(({ rows }) => rows.map(([cell]) => cell?.text)).join("")).toBe(numbered((n) => `w${n}`));
  expect(lists.flatMap(({ items }) => items)).toHaveLength(20_000);
});

test("no letter is lost where blocks are cut", () => {
  const letters = (text: string) => text.replace(/[^ab]/g, "");
  const lines = fc.array(fc.constantFrom("```", "", "ab ".repeat(30), "b".repeat(90), "- a", "> b", "a"), {
    size: "+1",
  });
  const property = fc.property(lines, (parts) => {
    const tokens = streamed(parts.join("\n"), [7], TINY).flat() as CodeToken[];
    expect(letters(tokens.map(({ earlier = [], raw }) => earlier.join("") + raw).join(""))).toBe(
      letters(parts.join("")),
    );
  });
  fc.assert(property, SEEDED);
});

test("a reference finds a definition that came much later", () => {
  const text = `See [this][1].\n\n${"Filler.\n\n".repeat(1_000)}[1]: https://example.com/`;
  const [paragraph] = withReferences(streamed(text, [97]), text).flat() as Tokens.Paragraph[];
  expect(paragraph?.tokens[1]).toMatchObject({ type: "link", href: "https://example.com/" });
});

test.each([
  "javascript:alert(1)",
  " JaVa\tScript:alert(1)",
  "data:text/html,x",
  "file:///etc",
  "/api/v1/logout",
  "//x.y",
])("%j is not a link", (address) => expect(safeHref(address)).toBeUndefined());
