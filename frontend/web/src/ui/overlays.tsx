/** What floats over the page, for callers that are not components. */
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { t } from "../i18n";
import { Guarded } from "./Guarded";
import { Icon } from "./Icon";
import "./overlays.css";

const TOAST_MS = 6_000;
const MOST_TOASTS = 3;

interface Toast {
  id: number;
  text: string;
  /** An error stays until it is dismissed. */
  level?: "info" | "error";
  action?: { title: string; run(): unknown };
}

const toasts = signal<readonly Toast[]>([]);
const overlays = signal<readonly { id: number; draw(): ComponentChildren }[]>([]);
let lastId = 0;

export function toast(text: string, options: Pick<Toast, "level" | "action"> = {}): void {
  const id = ++lastId;
  toasts.value = [...toasts.value, { id, text, ...options }].slice(-MOST_TOASTS);
  if (options.level !== "error") setTimeout(() => dismiss(id), TOAST_MS);
}

/** Shows a dialog or a menu until it calls `close`. */
export function showOverlay(draw: (close: () => void) => ComponentChildren): void {
  const id = ++lastId;
  const close = () => {
    overlays.value = overlays.value.filter((overlay) => overlay.id !== id);
  };
  overlays.value = [...overlays.value, { id, draw: () => draw(close) }];
}

function dismiss(id: number): void {
  toasts.value = toasts.value.filter((shown) => shown.id !== id);
}

export function Overlays() {
  return (
    <>
      {overlays.value.map(({ id, draw }) => (
        <Guarded key={id}>{draw()}</Guarded>
      ))}
      <div class="toasts" aria-live="polite">
        {toasts.value.map(({ id, text, level, action }) => (
          <div key={id} class="toast" data-level={level}>
            <Icon name={level === "error" ? "alert" : "info"} />
            <p>{text}</p>
            {action && (
              <button
                type="button"
                class="button small"
                onClick={() => {
                  dismiss(id);
                  action.run();
                }}
              >
                {action.title}
              </button>
            )}
            <button
              type="button"
              class="button quiet square"
              aria-label={t("workspace.dismiss")}
              onClick={() => dismiss(id)}
            >
              <Icon name="close" />
            </button>
          </div>
        ))}
      </div>
    </>
  );
}
