import { api, loggedOut, reply } from "../api/client";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { paths, route } from "../router";
import { shortPath } from "../state/hosts";
import { sessions } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { SessionLink } from "./SessionLink";
import "./sidebar.css";

export function Sidebar() {
  const leaving = useAction();
  async function logOut() {
    await reply(api.POST("/api/v1/logout"));
    loggedOut.value = true;
  }
  return (
    <aside class="sidebar">
      <header class="bar">
        <Link to={paths.home} class="brand">
          <Icon name="logo" />
          {t("app.name")}
        </Link>
        <Link to={paths.new} class="button">
          <Icon name="plus" />
          {t("new.title")}
        </Link>
      </header>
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
      <footer>
        <Link to={paths.fleet} class="button quiet small" current={route.value.view === "fleet"}>
          <Icon name="host" />
          {t("fleet.title")}
        </Link>
        <button type="button" class="button quiet small" onClick={() => leaving.run(logOut)}>
          <Icon name="logout" />
          {t("list.logout")}
        </button>
        <ErrorText error={leaving.error} />
      </footer>
    </aside>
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
