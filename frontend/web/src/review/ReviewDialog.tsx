import { useSignal } from "@preact/signals";
import { useId, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import { RetryId } from "../api/ids";
import { t } from "../i18n";
import { Choices } from "../settings/Choices";
import { ErrorText, useAction } from "../ui/action";
import { Dialog, DialogActions } from "../ui/Dialog";
import "./review.css";

/** But for the first, each is the field of the request that names it. */
const TARGETS = ["tree", "base", "commit", "text"] as const;
type Target = (typeof TARGETS)[number];

export function ReviewDialog({ session, onClose }: { session: string; onClose(): void }) {
  const chosen = useSignal<Target>("tree");
  const [typed, setTyped] = useState<Partial<Record<Target, string>>>({});
  const [retry] = useState(() => new RetryId());
  const action = useAction();
  const form = useId();
  const target = chosen.value;

  function submit(event: Event) {
    event.preventDefault();
    const value = typed[target]?.trim();
    const body = { id: retry.for(target, value), base: null, commit: null, text: null, [target]: value };
    const params = ofSession(session);
    action.run(() => reply(api.POST("/api/v1/sessions/{session}/reviews", { params, body })).then(onClose));
  }

  const field = {
    id: `${form}-value`,
    class: "input",
    required: true,
    value: typed[target] ?? "",
    onInput: (event: Event) => setTyped({ ...typed, [target]: (event.currentTarget as HTMLInputElement).value }),
  };
  return (
    <Dialog title={t("review.title")} onClose={onClose}>
      <form id={form} class="review" onSubmit={submit}>
        <Choices
          name="review-target"
          label={t("review.what")}
          chosen={chosen}
          options={TARGETS.map((value) => ({ value, title: t(`review.${value}`) }))}
        />
        {target !== "tree" && (
          <div class="field">
            <label class="field-label" for={field.id}>
              {t(`review.field.${target}`)}
            </label>
            {target === "text" ? (
              <textarea {...field} rows={3} />
            ) : (
              <input {...field} pattern="\s*[^\s\-]\S*\s*" autocapitalize="off" spellcheck={false} />
            )}
          </div>
        )}
        <p class="footnote">{t("review.unasking")}</p>
      </form>
      <ErrorText error={action.error} />
      <DialogActions close={t("app.cancel")}>
        <button type="submit" form={form} class="button primary" disabled={action.busy}>
          {t("review.start")}
        </button>
      </DialogActions>
    </Dialog>
  );
}
