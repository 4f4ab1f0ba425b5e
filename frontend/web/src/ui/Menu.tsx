import { Fragment } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useModal } from "./Dialog";
import { stepped } from "./focus";
import { Icon, type IconName } from "./Icon";
import { showOverlay } from "./overlays";

const MARGIN = 8;

export interface MenuItem {
  title: string;
  icon?: IconName;
  danger?: boolean;
  /** A line divides neighbours of different groups. */
  group?: number;
  run(): unknown;
}

interface ButtonProps {
  label: string;
  icon?: IconName;
  class?: string;
  tabIndex?: number;
  items(): MenuItem[];
}

export function MenuButton({
  label,
  icon = "more",
  items,
  tabIndex,
  class: classes = "button quiet square",
}: ButtonProps) {
  return (
    <button
      type="button"
      class={classes}
      aria-label={label}
      title={label}
      tabIndex={tabIndex}
      aria-haspopup="menu"
      onClick={({ currentTarget }) => {
        currentTarget.focus(); // Safari does not, and the focus is to come back here.
        showMenu(label, items(), currentTarget.getBoundingClientRect());
      }}
    >
      <Icon name={icon} />
    </button>
  );
}

/** A handler for `onContextMenu`. */
export function contextMenu(label: string, items: () => MenuItem[]) {
  return (event: MouseEvent) => {
    event.preventDefault();
    showMenu(label, items(), new DOMRect(event.clientX, event.clientY));
  };
}

function showMenu(label: string, items: MenuItem[], anchor: DOMRect): void {
  if (items.length) showOverlay((close) => <Menu label={label} items={items} anchor={anchor} onClose={close} />);
}

/** In a modal dialog, which brings the top layer, Escape and the return of the focus. */
function Menu({
  label,
  items,
  anchor,
  onClose,
}: {
  label: string;
  items: MenuItem[];
  anchor: DOMRect;
  onClose(): void;
}) {
  const dialog = useModal();
  useLayoutEffect(() => {
    if (dialog.current) place(dialog.current, anchor);
  }, [anchor]);
  const close = () => dialog.current?.close();

  function onKeyDown(event: KeyboardEvent) {
    const buttons = [...(dialog.current?.querySelectorAll("button") ?? [])];
    const at = buttons.indexOf(document.activeElement as HTMLButtonElement);
    const next = stepped(event.key, at, buttons.length);
    if (event.key === "Tab") close();
    else if (next === undefined) return;
    else buttons[next]?.focus();
    event.preventDefault();
  }

  return (
    <dialog ref={dialog} class="menu" aria-label={label} onClose={onClose} onKeyDown={onKeyDown} onClick={close}>
      <div role="menu" aria-label={label}>
        {items.map(({ title, icon, danger, group, run }, index) => (
          <Fragment key={index}>
            {index > 0 && group !== items[index - 1]?.group && <hr />}
            <button
              type="button"
              role="menuitem"
              data-danger={danger}
              onClick={() => {
                close();
                run();
              }}
            >
              {icon ? <Icon name={icon} /> : <span class="icon" />}
              {title}
            </button>
          </Fragment>
        ))}
      </div>
    </dialog>
  );
}

/** Below the anchor if there is room, else above it, and always inside the window. */
function place(menu: HTMLElement, anchor: DOMRect): void {
  const { width, height } = menu.getBoundingClientRect();
  const left = anchor.left + width + MARGIN > innerWidth ? anchor.right - width : anchor.left;
  const top = anchor.bottom + height + MARGIN > innerHeight ? anchor.top - height : anchor.bottom;
  menu.style.left = `${Math.max(MARGIN, left)}px`;
  menu.style.top = `${Math.max(MARGIN, top)}px`;
}
