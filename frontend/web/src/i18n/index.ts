import type { Catalogue } from "./catalogue";

/** Each feature's `strings/en.ts` adds its own. */
// biome-ignore lint/suspicious/noEmptyInterface: filled by declaration merging
export interface Messages {}

type Names<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never;
type NamesIn<Entry> = Entry extends { other: infer Text } ? Names<Text> | "count" : Names<Entry>;
type Values<Key extends keyof Messages> = [NamesIn<Messages[Key]>] extends [never]
  ? []
  : [values: Record<NamesIn<Messages[Key]>, string | number>];

const english: Catalogue = {};

/** The build makes each module call this with the English of the keys that it names. */
export function learn(strings: Catalogue): void {
  Object.assign(english, strings);
}

export const languages = {
  en: { name: "English", tag: "en", load: async () => ({ default: english }) },
  zh: { name: "简体中文", tag: "zh-Hans", load: () => import("./zh") },
  ja: { name: "日本語", tag: "ja", load: () => import("./ja") },
};
export type Language = keyof typeof languages;

/** The page is drawn anew when this changes, so read it and call `t` while drawing, not while a module loads. */
export let locale = "en";
let catalogue: Catalogue = english;
let plurals = new Intl.PluralRules(locale);

export function speak(tag: string, translated: Catalogue): void {
  locale = tag;
  catalogue = translated;
  plurals = new Intl.PluralRules(locale);
}

export function t<Key extends keyof Messages>(key: Key, ...[given]: Values<Key>): string {
  const values: Record<string, string | number> = given ?? {};
  const message = catalogue[key] ?? english[key] ?? key;
  const text = typeof message === "string" ? message : (message[plurals.select(Number(values.count))] ?? message.other);
  return text.replace(/{(\w+)}/g, (_, name) => values[name]?.toLocaleString(locale) ?? "");
}
