/** The commands of tabs and splits. Each acts on the pane of its context. */
import { t } from "../i18n";
import { go, layout } from "../router";
import { type Command, registerCommand } from "./commands";
import { type Context, contextKeys } from "./context";
import {
  activeGroup,
  canSplit,
  closed,
  groups,
  holder,
  type Layout,
  neighbour,
  placed,
  type Side,
  split,
  withoutGroup,
} from "./layout";

type Change = (layout: Layout, tab: string) => Layout;
type Details = Partial<Command> & { keys?: string; menus?: string[] };
type Name =
  | "splitRight"
  | "splitDown"
  | "move"
  | "close"
  | "closeOthers"
  | "closeGroup"
  | "nextTab"
  | "previousTab"
  | "nextGroup";

contextKeys.register("layout", () => {
  const { value } = layout;
  const [right, down] = (["right", "down"] as const).map((side) => canSplit(value, value.active, side));
  return { split: groups(value).length > 1, tabs: activeGroup(value).tabs.length, room: { right, down } };
});

function register(name: Name, when: string, change: Change, details: Details): void {
  registerCommand(`layout.${name}`, {
    ...details,
    title: () => t(`layout.${name}`),
    when: `!phone && ${when}`,
    run({ pane }: Context) {
      const tab = pane?.url ?? "";
      go(change({ ...layout.value, active: holder(layout.value, tab)?.id ?? layout.value.active }, tab));
    },
  });
}

/** A tab that has company moves to the new group. One that is alone stays, and the new group is empty. */
const splitTo =
  (side: Side): Change =>
  (before, tab) => {
    const after = split(before, before.active, side);
    return activeGroup(before).tabs.length > 1 ? placed(after, tab, after.active) : after;
  };

const stepTab =
  (steps: number): Change =>
  (before, tab) => {
    const { id, tabs } = activeGroup(before);
    return placed(before, tabs.at((tabs.indexOf(tab) + steps) % tabs.length) ?? tab, id);
  };

const move: Change = (before, tab) => placed(before, tab, neighbour(before, 1).id);
const nextGroup: Change = (before) => ({ ...before, active: neighbour(before, 1).id });
const closeGroup: Change = (before) => withoutGroup(before, before.active);
const closeOthers: Change = (before, tab) =>
  activeGroup(before)
    .tabs.filter((other) => other !== tab)
    .reduce(closed, before);

const menus = ["tab"];
register("splitRight", "layout.room.right", splitTo("right"), { menus, icon: "splitRight", keys: "ctrl+, arrowright" });
register("splitDown", "layout.room.down", splitTo("down"), { menus, icon: "splitDown", keys: "ctrl+, arrowdown" });
register("move", "layout.split && pane.url", move, { menus, icon: "chevron", keys: "ctrl+, m" });
// Not W or Q: with Ctrl still held, those close the browser's tab or the browser.
register("close", "pane.url", closed, { menus, order: 100, icon: "close", keys: "ctrl+, x" });
register("closeOthers", "pane.url && layout.tabs != 1", closeOthers, { menus, order: 100 });
register("closeGroup", "layout.split", closeGroup, { menus, order: 100, keys: "ctrl+, z" });
register("nextTab", "layout.tabs", stepTab(1), { keys: "ctrl+, ." });
register("previousTab", "layout.tabs", stepTab(-1), { keys: "ctrl+, ," });
register("nextGroup", "layout.split", nextGroup, { keys: "ctrl+, space" });
