import type { LetterReport } from "../api/types";
import { t } from "../i18n";
import { moveTo } from "./place";

export function MessageKind({ kind, contents }: Pick<LetterReport, "kind" | "contents">) {
  return (
    <>
      <strong>{kind}</strong> {contents && <code class="muted">{JSON.stringify(contents)}</code>}
    </>
  );
}

export function Trace({ trace }: { trace: string }) {
  return (
    <button type="button" class="text-button" title={t("ops.follow")} onClick={() => moveTo({ section: "tap", trace })}>
      <code>{trace}</code>
    </button>
  );
}
