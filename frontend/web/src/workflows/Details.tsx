import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { Icon } from "../ui/Icon";

/** Holds a card at the foot of a pane. It takes the focus, and gives it back on closing. */
export function Details({ onClose, children }: { onClose(): void; children: ComponentChildren }) {
  const panel = useRef<HTMLElement>(null);
  const opener = useRef(document.activeElement as HTMLElement | null);
  useLayoutEffect(() => panel.current?.focus(), []);
  function close() {
    onClose();
    opener.current?.focus();
  }
  return (
    <section
      ref={panel}
      class="workflow-details"
      tabIndex={-1}
      aria-label={t("workflows.details")}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <div class="column">
        <header>
          <h2 class="footnote">{t("workflows.details")}</h2>
          <button type="button" class="button quiet square small" aria-label={t("app.close")} onClick={close}>
            <Icon name="close" />
          </button>
        </header>
        {children}
      </div>
    </section>
  );
}
