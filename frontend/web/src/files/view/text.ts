/** Between a file's bytes and the text that is edited. Encoding what was decoded gives the same bytes. */

const BOM = "\ufeff";
const SNIFFED_BYTES = 8_000;

export interface Format {
  bom: boolean;
  /** A file that mixes endings counts as `\n`, and its carriage returns stay in the text. */
  ending: "\n" | "\r\n" | "\r";
}

export interface Decoded {
  text: string;
  /** Missing if the bytes are not UTF-8. The text is then a guess, and must not be written back. */
  format?: Format;
}

/** Returns nothing for binary data. */
export function decode(bytes: Uint8Array): Decoded | undefined {
  const wide = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  if (wide) return { text: split(new TextDecoder(wide).decode(bytes)).text };
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) return undefined;
  try {
    return split(new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes));
  } catch {
    return { text: split(new TextDecoder().decode(bytes)).text };
  }
}

export function encode(text: string, { bom, ending }: Format): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode((bom ? BOM : "") + text.replaceAll("\n", ending));
}

function split(whole: string): Required<Decoded> {
  const bom = whole.startsWith(BOM);
  const ending = endingOf(whole);
  return { text: whole.slice(bom ? 1 : 0).replaceAll(ending, "\n"), format: { bom, ending } };
}

function endingOf(text: string): Format["ending"] {
  if (!text.includes("\r") || /(?<!\r)\n/.test(text)) return "\n";
  return text.includes("\n") ? "\r\n" : "\r";
}
