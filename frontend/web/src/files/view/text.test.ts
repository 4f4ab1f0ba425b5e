import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, encode } from "./text";

const utf8 = (text: string) => new TextEncoder().encode(text);

test("any mix of endings and marks comes back byte for byte", () => {
  const piece = fc.constantFrom("\r", "\n", "\r\n", "\ufeff", "\ufffd", "\u2028", "a", "語", "😀");
  const roundTrip = (whole: string) => {
    const { text = "", format } = decode(utf8(whole)) ?? {};
    expect(format && encode(text, format)).toEqual(utf8(whole));
  };
  fc.assert(fc.property(fc.string({ unit: piece }), roundTrip), { seed: 1, numRuns: 500 });
});

test("the editor sees neither a mark nor uniform endings", () => {
  expect(decode(utf8("\ufeffa\r\nb"))).toEqual({ text: "a\nb", format: { bom: true, ending: "\r\n" } });
});

test("other encodings are shown but have no way back, and binary data is not shown", () => {
  expect(decode(Uint8Array.of(0x63, 0xe9))).toEqual({ text: "c\ufffd" });
  expect(decode(Uint8Array.of(0xff, 0xfe, 0x61, 0))).toEqual({ text: "a" });
  expect(decode(Uint8Array.of(0x61, 0))).toBeUndefined();
});
