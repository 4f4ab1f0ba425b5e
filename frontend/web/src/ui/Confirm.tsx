import { t } from "../i18n";
import { ErrorText, useAction } from "./action";
import { Dialog, DialogActions } from "./Dialog";

interface Props {
  title: string;
  help: string;
  /** The label of the button that goes ahead. */
  verb: string;
  act(): Promise<unknown>;
  onClose(): void;
}

/** Asks before something that cannot be undone, and stays open with the reason if that fails. */
export function Confirm({ title, help, verb, act, onClose }: Props) {
  const action = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <p class="muted">{help}</p>
      <ErrorText error={action.error} />
      <DialogActions close={t("app.cancel")}>
        <button
          type="button"
          class="button danger"
          disabled={action.busy}
          onClick={() => action.run(() => act().then(onClose))}
        >
          {verb}
        </button>
      </DialogActions>
    </Dialog>
  );
}
