import type { ComponentChildren } from "preact";
import { open } from "../router";

interface Props {
  to: string;
  class?: string;
  label?: string;
  current?: boolean;
  tabIndex?: number;
  onContextMenu?(event: MouseEvent): void;
  children: ComponentChildren;
}

/** A link to a view of this page. */
export function Link({ to, label, current, ...rest }: Props) {
  const follow = (event: MouseEvent) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    open(to, { beside: event.altKey });
  };
  return (
    <a href={to || "./"} onClick={follow} aria-label={label} aria-current={current ? "page" : undefined} {...rest} />
  );
}
