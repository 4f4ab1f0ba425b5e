/**
 * Parses Markdown as it arrives, at a cost for each addition that does not grow with the text.
 *
 * Whenever the unfinished tail outgrows a window, the start of that window is parsed for the last time and set
 * aside as a chunk. A cut depends only on what is inside the window, so the result is the same however the text
 * arrived. Cuts fall between blocks, unless one block is longer than the widest window.
 */
import { getDefaults, Lexer, type Links, type MarkedToken, type Token, type Tokens } from "marked";

/** A code block's text comes in parts, so that a long one is not rendered afresh as it grows. */
export type CodeToken = Tokens.Code & { earlier?: readonly string[] };
export type Chunk = readonly Token[];

export interface Windows {
  narrow: number;
  wide: number;
}

const WINDOWS: Windows = { narrow: 2_048, wide: 16_384 };
const OPENINGS: Record<string, RegExp> = { code: /^ {0,3}(`{3}|~{3}).*\n/, table: /^.*\n.*\n/ };

export class MarkdownStream {
  private readonly finished: Chunk[] = [];
  private tail = "";
  private window: number;
  /** The finished parts of the code block in which the tail begins. */
  private code: readonly string[] = [];

  constructor(
    private readonly links: Links = {},
    private readonly windows = WINDOWS,
  ) {
    this.window = windows.narrow;
  }

  append(text: string): this {
    const added = text.replaceAll("\r", "");
    for (let at = 0; at < added.length; at += this.windows.narrow) {
      this.tail += added.slice(at, at + this.windows.narrow);
      while (this.tail.length > this.window) this.cut(this.tail.slice(0, this.window));
    }
    return this;
  }

  /** All but the last are the same objects as in earlier calls. */
  chunks(): Chunk[] {
    return [...this.finished, this.parse(this.tail)];
  }

  private cut(window: string): void {
    const lines = window.slice(0, window.lastIndexOf("\n") + 1);
    const blocks = lex(lines, (lexer) => lexer.blockTokens(lines));
    const boundary = startOfLast(blocks, lines);
    if (boundary > 0) this.finish(boundary);
    else if (this.window < this.windows.wide) this.window *= 2;
    else this.cutInside(window, lines, blocks[0] as MarkedToken | undefined);
  }

  /** The rest of a code block or table gets its opening lines again, so that it still parses as one. */
  private cutInside(window: string, lines: string, block: MarkedToken | undefined): void {
    const at =
      [
        block?.type === "list" ? startOfLast(block.items, lines.trimEnd()) : 0,
        lines.trimEnd().lastIndexOf("\n") + 1,
        window.lastIndexOf(" ") + 1,
      ].find((place) => place > window.length / 2) ?? window.replace(/[\ud800-\udbff]$/, "").length;
    const [first, second] = this.parse(window.slice(0, at));
    const opening = OPENINGS[first?.type ?? ""]?.exec(window.slice(0, window.length / 4))?.[0] ?? "";

    if (opening && second) {
      this.finish(lines.length); // The block has ended, and what is long is the line after it.
    } else if (opening && first?.type === "code") {
      this.code = [...this.code, first.text + (window[at - 1] === "\n" ? "\n" : "")];
      this.tail = opening + this.tail.slice(at);
    } else {
      this.finish(at);
      this.tail = opening + this.tail;
    }
  }

  private finish(length: number): void {
    this.finished.push(this.parse(this.tail.slice(0, length)));
    this.tail = this.tail.slice(length);
    this.window = this.windows.narrow;
    this.code = [];
  }

  private parse(source: string): Chunk {
    const tokens = lex(source, (lexer) => {
      Object.assign(lexer.tokens.links, this.links);
      return lexer.lex(source);
    });
    if (tokens[0]?.type === "code" && this.code.length) (tokens[0] as CodeToken).earlier = this.code;
    return tokens;
  }
}

/** A link definition reaches only its own chunk, so a complete text that has some is parsed again with all of them. */
export function withReferences(chunks: Chunk[], text: string): Chunk[] {
  const definitions = chunks.flat().filter((token): token is Tokens.Def => token.type === "def");
  if (chunks.length === 1 || definitions.length === 0) return chunks;
  const links = Object.fromEntries(definitions.reverse().map((definition) => [definition.tag, definition]));
  return new MarkdownStream(links).append(text).chunks();
}

/** Where the line begins on which the last of the tokens starts. They must reach the end of `source`. */
function startOfLast(tokens: readonly Token[], source: string): number {
  const last = tokens.findLastIndex((token) => token.type !== "space");
  if (last < 1) return 0;
  const length = tokens.slice(last).reduce((sum, token) => sum + token.raw.length, 0);
  return source.lastIndexOf("\n", source.length - length) + 1;
}

function lex(source: string, run: (lexer: Lexer) => Token[]): Token[] {
  try {
    return run(new Lexer({ ...getDefaults(), breaks: true }));
  } catch {
    // Thousands of nested quotes overflow marked's stack. They are still worth reading as text.
    return [{ type: "html", raw: source, text: source, block: true }];
  }
}
