import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, action, children }: Props) {
  return (
    <section aria-label={title}>
      <header class="button-row">
        <h2 class="spacer">{title}</h2>
        {action}
      </header>
      {children}
    </section>
  );
}
