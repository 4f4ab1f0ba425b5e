import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  /** The title takes the focus, so that a long text opens at its top. */
  toRead?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** The ref of a dialog element that opens as it appears, and gives the focus back however it goes. */
export function useModal() {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    const opener = document.activeElement as HTMLElement | null;
    element?.showModal();
    return () => {
      if (element?.open) queueMicrotask(() => opener?.focus());
    };
  }, []);
  return dialog;
}

/** Modal for as long as it is rendered. */
export function Dialog({ title, toRead, onClose, children }: Props) {
  const dialog = useModal();
  const titleId = useId();
  return (
    <dialog ref={dialog} class="dialog" aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId} tabIndex={toRead ? -1 : undefined}>
        {title}
      </h2>
      {children}
    </dialog>
  );
}

/** A dialog's last row: a button that closes it, and then any others. */
export function DialogActions({ close, children }: { close: string; children?: ComponentChildren }) {
  return (
    <form method="dialog" class="dialog-actions">
      <button type="submit" class="button">
        {close}
      </button>
      {children}
    </form>
  );
}
