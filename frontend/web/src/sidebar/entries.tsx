import type { Session } from "../api/types";
import { t } from "../i18n";
import { needsOf } from "../inbox/count";
import { shortPath } from "../state/hosts";
import { Icon, type IconName } from "../ui/Icon";
import { late } from "../ui/late";
import { contextMenu, MenuButton } from "../ui/Menu";
import { memo } from "../ui/memo";
import { menuItems } from "../workspace/commands";
import type { GroupRow, Heading } from "./rows";
import { SessionLink } from "./SessionLink";
import { toggleGroup } from "./state";

const InlineRename = late(async () => (await import("./Rename")).InlineRename, { urgent: true });

export function GroupHeading({ row: { key, heading, members, open }, tabStop }: { row: GroupRow; tabStop: boolean }) {
  const { icon, name, detail = "" } = describe(heading);
  const needs = open ? 0 : needsOf(members);
  return (
    <button
      type="button"
      class="group-heading"
      data-of={heading.of}
      title={detail + name}
      aria-expanded={open}
      tabIndex={tabStop ? 0 : -1}
      onClick={() => toggleGroup(key)}
    >
      <Icon name={icon} />
      <span class="ellipsis">{name}</span>
      <span class="ellipsis group-detail">{detail}</span>
      {needs > 0 && (
        <span class="count" role="img" aria-label={t("inbox.count", { count: needs })}>
          {needs}
        </span>
      )}
      {!open && <span class="footnote">{members.length}</span>}
      <Icon name="chevron" />
    </button>
  );
}

function describe(heading: Heading): { icon: IconName; name: string; detail?: string } {
  if (heading.of === "host") return { icon: "host", name: heading.host };
  if ("id" in heading)
    return {
      icon: heading.of === "children" ? "agent" : "branch",
      name: t(`sidebar.${heading.of}`),
      detail: heading.of === "workflow" ? heading.id : "",
    };
  if (heading.of !== "project")
    return { icon: heading.of === "starred" ? "star" : "archive", name: t(`sidebar.${heading.of}`) };
  const path = shortPath(heading.host, heading.cwd);
  const nameAt = path.lastIndexOf("/", path.length - 2) + 1;
  return { icon: "folder", name: path.slice(nameAt), detail: path.slice(0, nameAt) };
}

interface Props {
  session: Session;
  /** It stands apart from its project, so it says where it is. */
  apart: boolean;
  tabStop: boolean;
  renaming: boolean;
}

export const SessionEntry = memo(({ session, apart, tabStop, renaming }: Props) => {
  if (renaming) return <InlineRename session={session} />;
  const label = t("sidebar.menu", { title: session.title });
  const items = () => menuItems("session", { session, inSidebar: true });
  const tabIndex = tabStop ? 0 : -1;
  return (
    <>
      <SessionLink session={session} placed={apart} tabIndex={tabIndex} onContextMenu={contextMenu(label, items)} />
      <MenuButton label={label} items={items} class="button quiet square entry-menu" tabIndex={tabIndex} />
    </>
  );
});
