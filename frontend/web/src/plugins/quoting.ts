/** A command on one line, in which no argument can hide a character or pass for two. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : revealed(JSON.stringify(word)))).join(" ");
}

function revealed(text: string): string {
  return text.replace(/(?! )[\p{C}\p{Z}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}
