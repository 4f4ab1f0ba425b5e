import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

interface Props {
  /** Under this name, `OpenFolds` remembers that it is open. */
  name?: string;
  icon: IconName;
  label: string;
  /** Cut short to fit the line. */
  detail?: string;
  aside?: ComponentChildren;
  /** Called only while open, so a folded line costs nothing. */
  children: () => ComponentChildren;
}

const DETAIL_CHARACTERS = 300;

export const OpenFolds = createContext<Set<string> | undefined>(undefined);

/** A single line that opens. */
export function Fold({ name, icon, label, detail, aside, children }: Props) {
  const remembered = useContext(OpenFolds);
  const [open, setOpen] = useState(name !== undefined && !!remembered?.has(name));
  function toggled(opened: boolean) {
    if (name !== undefined) remembered?.[opened ? "add" : "delete"](name);
    setOpen(opened);
  }
  return (
    <details class="fold" open={open} onToggle={(event) => toggled(event.currentTarget.open)}>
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
