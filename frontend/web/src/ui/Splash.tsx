import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

/** A view that has only one thing to say. */
export function Splash({ icon, title, children }: { icon: IconName; title: string; children: ComponentChildren }) {
  return (
    <div class="splash">
      <Icon name={icon} />
      <h1>{title}</h1>
      {children}
    </div>
  );
}
