import type { ComponentProps } from "preact";
import { useId } from "preact/hooks";
import { t } from "../i18n";
import { ErrorText, useAction } from "./action";
import { Dialog, DialogActions } from "./Dialog";

interface Props extends ComponentProps<typeof Dialog> {
  verb: string;
  disabled?: boolean;
  act(): Promise<unknown>;
}

/** Closes once `act` is done, and stays open with the reason if that fails. */
export function FormDialog({ verb, disabled, act, children, ...dialog }: Props) {
  const action = useAction();
  const form = useId();
  function submit(event: Event) {
    event.preventDefault();
    void action.run(() => act().then(dialog.onClose));
  }
  return (
    <Dialog {...dialog}>
      <form id={form} class="form" onSubmit={submit}>
        {children}
      </form>
      <ErrorText error={action.error} reveal />
      <DialogActions close={t("app.cancel")}>
        <button type="submit" form={form} class="button primary" disabled={disabled || action.busy}>
          {action.busy && <span class="spinner" />}
          {verb}
        </button>
      </DialogActions>
    </Dialog>
  );
}
