import type { TargetedPointerEvent } from "preact";
import { t } from "../i18n";
import { arrange, layout } from "../router";
import { type Column, type Group, resized, type Side } from "./layout";

const KEY_STEP = 0.05;

/** The border between two columns or two groups. */
export function Divider({ side, first, second }: { side: Side; first?: Column | Group; second: Column | Group }) {
  if (!first) return null;
  const share = first.size / (first.size + second.size);
  const resize = (to: number) => arrange(resized(layout.value, side, second.id, to));

  function onPointerMove({ currentTarget: divider, pointerId, clientX, clientY }: TargetedPointerEvent<HTMLElement>) {
    const start = divider.previousElementSibling?.getBoundingClientRect();
    const end = divider.nextElementSibling?.getBoundingClientRect();
    if (!divider.hasPointerCapture(pointerId) || !start || !end) return;
    if (side === "right") resize((clientX - start.left) / (end.right - start.left));
    else resize((clientY - start.top) / (end.bottom - start.top));
  }

  function onKeyDown(event: KeyboardEvent) {
    const [less, more] = side === "right" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const to = { [less]: share - KEY_STEP, [more]: share + KEY_STEP, Home: 0, End: 1, Enter: 0.5 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    resize(to);
  }

  return (
    <hr
      class="divider"
      tabIndex={0}
      aria-label={t("layout.resize")}
      aria-orientation={side === "right" ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(share * 100)}
      onPointerDown={(event) => {
        event.preventDefault(); // Dragging is not to select text.
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={onPointerMove}
      onDblClick={() => resize(0.5)}
      onKeyDown={onKeyDown}
    />
  );
}
