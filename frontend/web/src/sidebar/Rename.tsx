import { useLayoutEffect, useRef } from "preact/hooks";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { mark } from "../state/marks";
import { ErrorText, useAction } from "../ui/action";
import { Dialog } from "../ui/Dialog";
import { toast } from "../ui/overlays";
import { renaming } from "./state";

const MAX_TITLE = 200;

/** Enter or leaving the field saves, and Escape does not. A failure keeps the field and its text. */
export function InlineRename({ session }: { session: Session }) {
  const { field, save } = useTitleField(session);
  const saving = useAction();

  function end() {
    if (renaming.value === session.id) renaming.value = undefined;
  }

  function finish(event: Event) {
    event.preventDefault();
    if (renaming.value !== session.id) return;
    void saving.run(() => save().then(end, (error) => toast(error.message, { level: "error" })));
  }

  return (
    <form class="entry-rename" onSubmit={finish}>
      <input {...field} onBlur={finish} onKeyDown={(event) => event.key === "Escape" && !event.isComposing && end()} />
    </form>
  );
}

export function RenameDialog({ session, onClose }: { session: Session; onClose(): void }) {
  const { field, save } = useTitleField(session);
  const saving = useAction();
  const close = () => field.ref.current?.closest("dialog")?.close();

  function submit(event: Event) {
    event.preventDefault();
    void saving.run(() => save().then(close));
  }

  return (
    <Dialog title={t("sidebar.renameTitle")} onClose={onClose}>
      <form class="rename-form" onSubmit={submit}>
        <input {...field} />
        <ErrorText error={saving.error} />
        <div class="dialog-actions">
          <button type="button" class="button" onClick={close}>
            {t("app.cancel")}
          </button>
          <button type="submit" class="button primary" disabled={saving.busy}>
            {t("sidebar.rename")}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function useTitleField(session: Session) {
  const ref = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    ref.current?.focus();
    ref.current?.select();
  }, []);

  async function save() {
    const title = ref.current?.value.trim();
    if (title && title !== session.title) await mark(session.id, { title });
  }

  const label = t("sidebar.title");
  return {
    field: { ref, class: "input", defaultValue: session.title, maxLength: MAX_TITLE, "aria-label": label },
    save,
  };
}
