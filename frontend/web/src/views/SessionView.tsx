import { useEffect, useMemo } from "preact/hooks";
import type { Session } from "../api/types";
import { RedoBar } from "../branching";
import { Chat } from "../chat/Chat";
import { Composer } from "../composer/Composer";
import { StoredNotice } from "../history";
import { t } from "../i18n";
import { lastSeen } from "../i18n/format";
import { WaitBar } from "../quota";
import { now } from "../state/clock";
import { harnessName } from "../state/harnesses";
import { hosts, shortPath } from "../state/hosts";
import { useConversation, useListing } from "../state/live";
import { noteOpened } from "../state/stored";
import { openRequests } from "../state/timeline";
import { StatusBar } from "../status/StatusBar";
import { ChildRequests, ParentLink } from "../subagents";
import { ErrorText } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Icon } from "../ui/Icon";
import { late } from "../ui/late";
import { MenuButton } from "../ui/Menu";
import { memo } from "../ui/memo";
import { SessionFolder } from "../ui/paths";
import { Splash } from "../ui/Splash";
import { menuItems, runCommand } from "../workspace/commands";
import { Pane } from "./Pane";
import "../requests/requests.css";

const RequestCard = late(async () => (await import("../requests/RequestCard")).RequestCard, { urgent: true });

export function SessionView({ id }: { id: string }) {
  const conversation = useConversation(id);
  const { listed, left } = useListing(id);
  // A session's own stream only falls silent when its host is lost. The list is what says so.
  const stale = listed?.state === "stale" ? listed : undefined;
  const streamed = conversation.timeline.value;
  const timeline = useMemo(
    () => (streamed && stale ? { ...streamed, session: { ...streamed.session, state: stale.state } } : streamed),
    [streamed, stale],
  );
  useEffect(() => {
    if (streamed?.session.stored) noteOpened(streamed.session);
  }, [streamed?.session]);
  const refusal = left ? t("stale.gone", { host: left.host }) : conversation.refusal.value;

  if (stale && !timeline) {
    return (
      <Pane {...heading(stale)}>
        <Splash icon="host" title={absence(stale)}>
          <p>{t("stale.help")}</p>
        </Splash>
      </Pane>
    );
  }
  if (left || !timeline) {
    return (
      <Pane title={t(refusal ? "app.name" : "app.loading")}>
        {refusal && (
          <Splash icon="alert" title={t("missing.session")}>
            <p>{refusal}</p>
            {!left && hosts.value.some(({ state }) => state === "unreachable") && <p>{t("stored.perhapsAway")}</p>}
          </Splash>
        )}
      </Pane>
    );
  }
  const { session } = timeline;
  return (
    <Pane
      {...heading(session)}
      actions={
        <>
          {session.pid !== null && !stale && <Close session={session} />}
          <button
            type="button"
            class="button quiet square roomy"
            onClick={() => runCommand("changes.open", { session })}
          >
            <Icon name="changes" label={t("changes.open")} />
          </button>
          <button type="button" class="button quiet square" onClick={() => runCommand("files.open", { session })}>
            <Icon name="folder" label={t("files.browse")} />
          </button>
          <MenuButton
            label={t("workspace.sessionMenu")}
            items={() => menuItems("session", { session: listed ?? session })}
          />
        </>
      }
    >
      {session.run?.parent && <ParentLink parent={session.run.parent} />}
      <SessionFolder.Provider value={session.cwd}>
        <Chat conversation={conversation} timeline={timeline} />
        <div class="dock column">
          {stale ? (
            <Callout level="warning" text={absence(stale)} hint={t("stale.help")} />
          ) : (
            <ErrorText error={refusal} />
          )}
          <div class="requests" hidden={stale !== undefined}>
            {openRequests(timeline).map((request) => (
              <RequestCard key={request.id} request={request} session={id} />
            ))}
            <ChildRequests parent={id} />
          </div>
          <Controls session={session} />
        </div>
      </SessionFolder.Provider>
    </Pane>
  );
}

export function heading(session: Session) {
  return {
    title: session.title || t("list.untitled"),
    subtitle: [harnessName(session), shortPath(session.host, session.cwd), session.host].join(" · "),
  };
}

export function absence({ host, last_seen }: Session): string {
  return t("stale.title", { host, seen: lastSeen(last_seen, now.value) });
}

/** These depend on the summary alone, which a streamed token leaves as it is. */
const Controls = memo(({ session }: { session: Session }) => (
  <>
    {session.redo?.fresh && session.state !== "stale" && <RedoBar session={session} />}
    {(session.stored || session.external) && session.state !== "stale" && <StoredNotice session={session} />}
    {session.quota_wait && session.state !== "stale" && <WaitBar session={session.id} wait={session.quota_wait} />}
    {!session.external && <Composer session={session} />}
    <StatusBar session={session} />
  </>
));

export function Close({ session }: { session: Session }) {
  return (
    <button
      type="button"
      class="button quiet"
      aria-label={t("session.close")}
      onClick={() => runCommand("session.close", { session })}
    >
      <Icon name="power" />
      <span class="roomy">{t("session.close")}</span>
    </button>
  );
}
