import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  label: string;
  /** Cut short to fit the line. */
  detail?: string;
  aside?: ComponentChildren;
  /** Called only while open, so a folded line costs nothing. */
  children: () => ComponentChildren;
}

const DETAIL_CHARACTERS = 300;

/** A single line that opens. */
export function Fold({ icon, label, detail, aside, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name={icon} />
        <span class="fold-label">{label}</span>
        {detail && <code class="fold-detail">{detail.slice(0, DETAIL_CHARACTERS)}</code>}
        {aside}
        <Icon name="chevron" />
      </summary>
      {open && <div class="fold-body">{children()}</div>}
    </details>
  );
}
