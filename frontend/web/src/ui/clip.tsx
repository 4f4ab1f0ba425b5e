import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../i18n";

/** The start of a text that may be huge, and a button that shows three times as much. */
export function useClip(text: string, characters: number, lines?: number): [shown: string, more: ComponentChildren] {
  const [scale, setScale] = useState(1);
  const start = text.slice(0, characters * scale);
  const shown = lines ? start.split("\n", lines * scale).join("\n") : start;
  const more = shown.length < text.length && (
    <button type="button" class="text-button more" onClick={() => setScale(scale * 3)}>
      {t("app.showMore", { count: text.length - shown.length })}
    </button>
  );
  return [shown, more];
}
