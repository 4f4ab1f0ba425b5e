/** What the commit, merge and push dialogs share. */
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { components } from "../api/schema";
import type { ItemOf, Session } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Dialog, DialogActions } from "../ui/Dialog";
import { toast } from "../ui/overlays";
import { describe } from "./Mark";

export type Checkout = components["schemas"]["Checkout"];

export interface DialogProps {
  session: Session;
  onClose(): void;
}

interface Props extends DialogProps {
  title: string;
  /** The label of the button that does it. */
  confirm(checkout: Checkout): string;
  isReady(checkout: Checkout): boolean;
  run(checkout: Checkout): Promise<readonly ItemOf<"git">[]>;
  children(checkout: Checkout): ComponentChildren;
}

export function Shell({ session, onClose, title, confirm, isReady, run, children }: Props) {
  const [checkout, setCheckout] = useState<Checkout>();
  const action = useAction();
  const params = ofSession(session.id);
  const load = async () => setCheckout(await reply(api.GET("/api/v1/sessions/{session}/git", { params })));
  useEffect(() => void action.run(load), []);

  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    body.current?.querySelector("textarea")?.focus();
  }, [checkout]);

  async function submit(shown: Checkout) {
    try {
      const last = (await run(shown)).at(-1);
      toast(last ? describe(last) : t("ship.upToDate"));
      onClose();
    } catch (error) {
      if (!body.current) toast((error as Error).message, { level: "error" }); // The dialog was closed meanwhile.
      throw error;
    }
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <div class="ship" ref={body}>
        {checkout && children(checkout)}
        <ErrorText error={action.error} reveal />
      </div>
      <DialogActions close={t(action.busy && checkout ? "ship.hide" : "app.cancel")}>
        <button
          type="button"
          class="button primary"
          disabled={!checkout || !isReady(checkout) || action.busy}
          onClick={() => checkout && action.run(() => submit(checkout))}
        >
          {action.busy && <span class="spinner" />}
          {checkout ? confirm(checkout) : title}
        </button>
      </DialogActions>
    </Dialog>
  );
}

export function LeftBehind({ checkout: { file_count: count } }: { checkout: Checkout }) {
  return count > 0 ? <Callout level="warning" text={t("ship.leftBehind", { count })} /> : null;
}

export function TextField(props: { label: string; value: string; rows?: number; onChange(value: string): void }) {
  const { label, value, rows, onChange } = props;
  const id = useId();
  const shared = {
    id,
    class: "input",
    value,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onChange(currentTarget.value),
  };
  return (
    <div class="field">
      <label class="field-label" for={id}>
        {label}
      </label>
      {rows ? <textarea rows={rows} {...shared} /> : <input {...shared} />}
    </div>
  );
}

export function Check(props: { checked: boolean; onChange(checked: boolean): void; children: ComponentChildren }) {
  return (
    <label class="ship-check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.children}
    </label>
  );
}
