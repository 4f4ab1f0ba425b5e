import type { Manifest } from "../api/types";
import { spoken } from "../settings/preferences";

/** In the page's language, with English for what that lacks. */
export function stringsOf({ contributes }: Manifest): Record<string, string> {
  return { ...contributes?.translations?.en, ...contributes?.translations?.[spoken.value ?? "en"] };
}

export function translate(manifest: Manifest, text: string): string {
  const strings = stringsOf(manifest);
  return (Object.hasOwn(strings, text) && strings[text]) || text;
}

export function nameOf(manifest: Manifest): string {
  return translate(manifest, manifest.name ?? manifest.id);
}
