import { signal } from "@preact/signals";
import type { TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { go, layout } from "../router";
import { stepped } from "../ui/focus";
import { Icon } from "../ui/Icon";
import { contextMenu, MenuButton } from "../ui/Menu";
import { StateDot } from "../ui/StateDot";
import { menuItems } from "./commands";
import { paneContext } from "./context";
import { closed, type Group, placed } from "./layout";
import { paneTitle } from "./PaneView";
import { identity, locate } from "./panes";

const MIDDLE_BUTTON = 1;

/** The tab that is being dragged. */
export const dragged = signal<string>();

export function TabStrip({ group }: { group: Group }) {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [group.shown]);
  return (
    <div class="tab-strip">
      <div ref={list} role="tablist" aria-label={t("layout.tabs")} {...dropBefore(group, "")}>
        {group.tabs.map((url) => (
          <Tab key={identity(url)} url={url} group={group} />
        ))}
      </div>
      <MenuButton label={t("layout.menu")} icon="splitRight" items={() => menuItems("tab", paneContext(group.shown))} />
    </div>
  );
}

function Tab({ url, group }: { url: string; group: Group }) {
  const title = paneTitle(url);
  const { pane, session } = paneContext(url);
  const state = pane?.kind === "session" && session?.state;
  const show = () => go(placed(layout.value, url, group.id));
  const close = () => go(closed(layout.value, url));

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    const next = stepped(event.key, group.tabs.indexOf(url), group.tabs.length, ["ArrowLeft", "ArrowRight"]);
    if (next !== undefined) (event.currentTarget.parentElement?.children[next] as HTMLElement | undefined)?.focus();
    else if (event.key === "Enter" || event.key === " ") show();
    else if (event.key === "Delete") close();
    else return;
    event.preventDefault();
  }

  return (
    <div
      role="tab"
      class="tab"
      title={state ? `${title} · ${t(`state.${state}`)}` : title}
      aria-selected={url === group.shown}
      tabIndex={url === (group.shown || group.tabs[0]) ? 0 : -1}
      draggable
      onClick={show}
      onAuxClick={(event) => event.button === MIDDLE_BUTTON && close()}
      onKeyDown={onKeyDown}
      onContextMenu={contextMenu(t("layout.menu"), () => menuItems("tab", paneContext(url)))}
      onDragStart={(event) => {
        event.dataTransfer?.setData("application/x-outrider-tab", url);
        dragged.value = url;
      }}
      onDragEnd={() => {
        dragged.value = undefined;
      }}
      {...dropBefore(group, url)}
    >
      {state ? <StateDot state={state} /> : <Icon name={locate(url)?.kind.icon ?? "search"} />}
      <span class="ellipsis">{title}</span>
      {/* For pointers only, since a tab may hold no control. The keyboard has Delete and the menu. */}
      <span
        class="tab-close"
        aria-hidden="true"
        title={t("layout.close")}
        onClick={(event) => {
          event.stopPropagation();
          close();
        }}
      >
        <Icon name="close" />
      </span>
    </div>
  );
}

function dropBefore(group: Group, before: string) {
  return {
    onDragOver: (event: DragEvent) => dragged.value !== undefined && event.preventDefault(),
    onDrop(event: DragEvent) {
      const tab = dragged.value;
      if (tab === undefined) return;
      event.preventDefault();
      dragged.value = undefined;
      go(placed(layout.value, tab, group.id, before));
    },
  };
}
