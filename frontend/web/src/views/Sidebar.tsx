import { signal } from "@preact/signals";
import { api, loggedOut, reply } from "../api/client";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { age } from "../i18n/format";
import { paths, route } from "../router";
import { harnessName, shortPath } from "../state/hosts";
import { sessions } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { StateDot } from "../ui/StateDot";
import "./sidebar.css";

const now = signal(Date.now());
setInterval(() => {
  now.value = Date.now();
}, 30_000);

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
        <ErrorText error={leaving.error} />
        <button type="button" class="button quiet small" onClick={() => leaving.run(logOut)}>
          <Icon name="logout" />
          {t("list.logout")}
        </button>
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
        <Entry key={session.id} session={session} />
      ))}
    </section>
  );
}

function Entry({ session }: { session: Session }) {
  const current = route.value.view === "session" && route.value.id === session.id;
  return (
    <Link to={paths.session(session.id)} class="entry" current={current}>
      <StateDot state={session.state} />
      <span class="ellipsis">{session.title || t("list.untitled")}</span>
      <span class="footnote">{age(now.value - session.updated)}</span>
      <span class="ellipsis footnote entry-detail">
        {harnessName(session)} · <span data-state={session.state}>{t(`state.${session.state}`)}</span>
      </span>
    </Link>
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
