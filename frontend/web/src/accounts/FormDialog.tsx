import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Dialog, DialogActions } from "../ui/Dialog";
import "../views/new-session.css";
import "./accounts.css";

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
      <form id={form} class="account-form" onSubmit={submit}>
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

interface TextProps {
  label: string;
  value: string;
  set(value: string): void;
  secret?: boolean;
  pattern?: string;
  placeholder?: string;
  title?: string;
}

export function TextField({ label, set, secret, ...input }: TextProps) {
  return (
    <label class="field">
      <span class="field-label">{label}</span>
      <input
        {...input}
        {...(secret ? { type: "password" } : { type: "text" })}
        class="input"
        required
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => set(event.currentTarget.value.trim())}
      />
    </label>
  );
}

export function NameField({ taken, ...field }: Pick<TextProps, "value" | "set"> & { taken: boolean }) {
  const help = t("accounts.nameHelp");
  return (
    <div class="field">
      <TextField {...field} label={t("accounts.name")} pattern="[a-z0-9][a-z0-9_\-]{0,39}" title={help} />
      {taken ? <ErrorText error={t("accounts.nameTaken")} /> : <p class="footnote">{help}</p>}
    </div>
  );
}
