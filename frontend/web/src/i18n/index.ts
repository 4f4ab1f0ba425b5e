import { en } from "./en";

type Messages = typeof en;
type Message = string | Partial<Record<Intl.LDMLPluralRule, string>>;
type Names<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never;
type NamesIn<Entry> = Entry extends { other: infer Text } ? Names<Text> | "count" : Names<Entry>;
type Values<Key extends keyof Messages> = [NamesIn<Messages[Key]>] extends [never]
  ? []
  : [values: Record<NamesIn<Messages[Key]>, string | number>];

/** What another language has to provide. */
export type Catalogue = Record<keyof Messages, Message>;

export const locale = "en";
const catalogue: Catalogue = en;
const plurals = new Intl.PluralRules(locale);

export function t<Key extends keyof Messages>(key: Key, ...[given]: Values<Key>): string {
  const values: Record<string, string | number> = given ?? {};
  const message = catalogue[key];
  const text = typeof message === "string" ? message : (message[plurals.select(Number(values.count))] ?? message.other);
  return (text ?? key).replace(/{(\w+)}/g, (_, name) => values[name]?.toLocaleString(locale) ?? "");
}
