import type { Session } from "../api/types";
import { t } from "../i18n";
import { shortPath } from "../state/hosts";
import { sessions } from "../state/live";
import { Icon } from "../ui/Icon";
import { SessionLink } from "./SessionLink";
import "./sidebar.css";

export function Sidebar() {
  return (
    <nav aria-label={t("list.label")}>
      {sessions.value?.length === 0 && <p class="sidebar-empty muted">{t("list.empty")}</p>}
      {groups(sessions.value ?? [], "host").map(([host, onHost]) => (
        <section key={host}>
          <h2>
            <Icon name="host" />
            <span class="ellipsis">{host}</span>
          </h2>
          {groups(onHost, "cwd").map(([cwd, inFolder]) => (
            <Project key={cwd} path={shortPath(host, cwd)} members={inFolder} />
          ))}
        </section>
      ))}
    </nav>
  );
}

function Project({ path, members }: { path: string; members: Session[] }) {
  const nameAt = path.lastIndexOf("/", path.length - 2) + 1;
  return (
    <section class="project">
      <h3 title={path}>
        <span class="ellipsis">{path.slice(nameAt)}</span>
        <span class="ellipsis project-parent">{path.slice(0, nameAt)}</span>
      </h3>
      {members.map((session) => (
        <SessionLink key={session.id} session={session} />
      ))}
    </section>
  );
}

/** In the order in which each value first appears. */
function groups(all: readonly Session[], field: "host" | "cwd"): [string, Session[]][] {
  const found = new Map<string, Session[]>();
  for (const session of all) {
    const group = found.get(session[field]) ?? [];
    found.set(session[field], group);
    group.push(session);
  }
  return [...found];
}
