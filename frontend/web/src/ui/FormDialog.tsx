import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { t } from "../i18n";
import { ErrorText, useAction } from "./action";
import { Dialog, DialogActions } from "./Dialog";

interface Props {
  title: string;
  verb: string;
  disabled?: boolean;
  act(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** Closes once `act` is done, and stays open with the reason if that fails. */
export function FormDialog({ title, verb, disabled, act, onClose, children }: Props) {
  const action = useAction();
  const form = useId();
  function submit(event: Event) {
    event.preventDefault();
    void action.run(() => act().then(onClose));
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <form id={form} class="form" onSubmit={submit}>
        {children}
      </form>
      <ErrorText error={action.error} />
      <DialogActions close={t("app.cancel")}>
        <button type="submit" form={form} class="button primary" disabled={disabled || action.busy}>
          {verb}
        </button>
      </DialogActions>
    </Dialog>
  );
}
