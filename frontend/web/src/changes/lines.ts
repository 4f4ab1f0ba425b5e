/** Numbers the lines of a patch, and words a comment on one. */

export interface Line {
  kind: "added" | "removed" | "context" | "hunk";
  text: string;
  /** In the old file for a removed line, and otherwise in the new one. A heading or a remark has none. */
  number?: number;
}

export function parseLines(patch: string): Line[] {
  let [before, after] = [0, 0];
  return patch
    .split("\n")
    .slice(0, -1)
    .map((line) => {
      const text = line.slice(1).replace(/\r$/, "");
      if (line.startsWith("+")) return { kind: "added", text, number: after++ };
      if (line.startsWith("-")) return { kind: "removed", text, number: before++ };
      if (line.startsWith(" ")) {
        before++;
        return { kind: "context", text, number: after++ };
      }
      const starts = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (starts) [before, after] = [Number(starts[1]), Number(starts[2])];
      return { kind: "hunk", text: line };
    });
}

const QUOTED_CHARACTERS = 500;

export function quoted({ text }: Line): string {
  const characters = Array.from(text.slice(0, 2 * QUOTED_CHARACTERS + 2));
  return characters.slice(0, QUOTED_CHARACTERS).join("") + (characters.length > QUOTED_CHARACTERS ? "…" : "");
}

/** The fence is longer than any in the line, so that the file's words cannot pass for the person's. */
export function commentPrompt(place: string, line: Line, comment: string): string {
  const quote = quoted(line);
  const fence = "`".repeat(Math.max(2, ...(quote.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${place}\n${fence}\n${quote}\n${fence}\n${comment.trim()}`;
}
