import type { TargetedDragEvent } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { arrange, arrivals, go, layout } from "../router";
import { memo } from "../ui/memo";
import { canSplit, type Group, placed, type Side, split } from "./layout";
import { PaneView, paneTitle } from "./PaneView";
import { phone } from "./screen";
import { dragged, TabStrip } from "./TabStrip";

/** How far across or down a group a dropped tab starts to make a split. */
const EDGE = 0.7;

interface Props {
  group: Group;
  share: number;
  active: boolean;
  alone: boolean;
}

/** Only the shown tab is mounted, so the others watch nothing and hold nothing. */
export const GroupView = memo(({ group, share, active, alone }: Props) => {
  const arrival = arrivals.value;
  useLayoutEffect(() => {
    if (active && arrival > 0) focusView();
  }, [arrival]);
  const tabbed = !phone.value && (group.tabs.length > 0 || !alone);
  return (
    <div
      class="group"
      style={{ flexGrow: share }}
      data-active={active}
      onFocusIn={() => layout.value.active !== group.id && arrange({ ...layout.value, active: group.id })}
    >
      {tabbed && <TabStrip group={group} />}
      <div class="view" tabIndex={-1} {...(tabbed && { role: "tabpanel", "aria-label": paneTitle(group.shown) })}>
        <Shown url={group.shown} />
        {dragged.value !== undefined && <DropZone group={group.id} tab={dragged.value} />}
      </div>
    </div>
  );
});

const Shown = memo(PaneView);

/** Puts the focus in the active view: in its field, unless that would raise a touch screen's keyboard. */
export function focusView(): void {
  const view = document.querySelector<HTMLElement>(".group[data-active=true] > .view");
  if (!view || view.contains(document.activeElement)) return;
  const field =
    matchMedia("(pointer: fine)").matches && view.querySelector<HTMLElement>("textarea:enabled, [data-takes-keys]");
  (field || view).focus({ preventScroll: true });
}

function DropZone({ group, tab }: { group: number; tab: string }) {
  const [over, setOver] = useState<Side | "here">();

  function aim({ currentTarget: zone, offsetX, offsetY }: TargetedDragEvent<HTMLElement>): Side | "here" {
    const reach = { right: offsetX / zone.clientWidth, down: offsetY / zone.clientHeight };
    return (
      (["right", "down"] as const).find((side) => reach[side] > EDGE && canSplit(layout.value, group, side)) ?? "here"
    );
  }

  return (
    <div
      class="drop-zone"
      aria-hidden="true"
      data-over={over}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(aim(event));
      }}
      onDragLeave={() => setOver(undefined)}
      onDrop={(event) => {
        event.preventDefault();
        const side = aim(event);
        const next = side === "here" ? { ...layout.value, active: group } : split(layout.value, group, side);
        dragged.value = undefined;
        go(placed(next, tab, next.active));
      }}
    />
  );
}
