/** Work on the text of a field, by position. */

export interface Mention {
  /** Where its `@` is. */
  start: number;
  typed: string;
}

const MENTION = /(?<![\w@])@(?:"([^"\n]{0,200})|([^\s"@][^\s"]{0,199})?)$/;
const LONGEST_MENTION = 203;

/** The file name that is being typed just before the caret. One with spaces opens with a quotation mark. */
export function mentionAt(text: string, caret: number): Mention | undefined {
  const found = MENTION.exec(text.slice(Math.max(0, caret - LONGEST_MENTION), caret));
  return found ? { start: caret - found[0].length, typed: found[1] ?? found[2] ?? "" } : undefined;
}

export function mentionOf(path: string): string {
  return /[\s"]/.test(path) ? `@${JSON.stringify(path)} ` : `@${path} `;
}

/** Replaces only the part that differs, so that the caret and the selection stay with their words. */
export function showText(field: HTMLTextAreaElement, text: string): void {
  const old = field.value;
  if (old === text) return;
  const shortest = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === text[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  field.setRangeText(text.slice(head, text.length - tail), head, old.length - tail, old ? "preserve" : "end");
}
