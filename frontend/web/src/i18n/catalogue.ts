/** `{name}` is a value; a message with `one` and `other` is chosen by `count`. */
export type Message = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string });
export type Catalogue = Record<string, Message>;

export function merged(files: Record<string, unknown>): Catalogue {
  return Object.assign({}, ...Object.values(files));
}

/** The keys that source code names: whole in quotes, or by their start in a template. */
export function keysNamedIn(code: string, keys: string[]): string[] {
  const whole = new Set(code.match(/(?<=")\w+\.[\w.]+(?=")/g));
  const starts = code.match(/(?<=`)\w+\.[\w.]*(?=\$\{)/g) ?? [];
  return keys.filter((key) => whole.has(key) || starts.some((start) => key.startsWith(start)));
}
