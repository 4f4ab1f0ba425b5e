import { useEffect, useState } from "preact/hooks";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Dialog } from "../ui/Dialog";
import type { Draft } from "./draft";
import { earlierPrompts } from "./history";

const SHOWN_LENGTH = 300;

/** The chosen prompt goes above what has been typed. */
export function HistoryDialog({ draft, host, onClose }: { draft: Draft; host: string; onClose(): void }) {
  const [prompts, setPrompts] = useState<string[]>();
  const loading = useAction();
  useEffect(() => void loading.run(() => earlierPrompts(draft, host).then(setPrompts)), [draft, host]);

  function choose(prompt: string) {
    draft.recalled.value = prompt;
    draft.type(prompt);
    onClose();
  }

  return (
    <Dialog title={t("history.title")} onClose={onClose}>
      <ErrorText error={loading.error} />
      {prompts?.length === 0 && <p class="muted">{t("history.none")}</p>}
      <ul class="earlier-prompts">
        {prompts?.map((prompt) => (
          <li key={prompt}>
            <button type="button" onClick={() => choose(prompt)}>
              <span>{prompt.slice(0, SHOWN_LENGTH)}</span>
            </button>
          </li>
        ))}
      </ul>
      <div class="dialog-actions">
        <button type="button" class="button" onClick={onClose}>
          {t("history.close")}
        </button>
      </div>
    </Dialog>
  );
}
