/** `{name}` is a value; a message with `one` and `other` is chosen by `count`. */
export type Message = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string });
export type Catalogue = Record<string, Message>;

export function merged(files: Record<string, unknown>): Catalogue {
  return Object.assign({}, ...Object.values(files));
}
