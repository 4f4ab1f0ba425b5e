import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Session } from "../api/types";
import { Chat } from "../chat/Chat";
import { Composer } from "../composer/Composer";
import { t } from "../i18n";
import { RequestCard } from "../requests/RequestCard";
import { harnessName, shortPath } from "../state/hosts";
import { useConversation } from "../state/live";
import { openRequests } from "../state/timeline";
import { StatusBar } from "../status/StatusBar";
import { ErrorText, useAction } from "../ui/action";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { memo } from "../ui/memo";
import { SessionFolder } from "../ui/paths";
import { Splash } from "../ui/Splash";
import { Pane } from "./Pane";

export function SessionView({ id }: { id: string }) {
  const conversation = useConversation(id);
  const timeline = conversation.timeline.value;
  const refusal = conversation.refusal.value;

  if (!timeline) {
    return (
      <Pane title={t(refusal ? "app.name" : "app.loading")}>
        {refusal && (
          <Splash icon="alert" title={t("missing.session")}>
            <p>{refusal}</p>
          </Splash>
        )}
      </Pane>
    );
  }
  const { session } = timeline;
  return (
    <Pane
      title={session.title || t("list.untitled")}
      subtitle={[harnessName(session), shortPath(session.host, session.cwd), session.host].join(" · ")}
      actions={session.pid !== null && <Close id={id} />}
    >
      <SessionFolder.Provider value={session.cwd}>
        <Chat conversation={conversation} timeline={timeline} />
        <div class="dock column">
          <ErrorText error={refusal} />
          <div class="requests">
            {openRequests(timeline).map((request) => (
              <RequestCard key={request.id} request={request} session={id} />
            ))}
          </div>
          <Controls session={session} />
        </div>
      </SessionFolder.Provider>
    </Pane>
  );
}

/** These depend on the summary alone, which a streamed token leaves as it is. */
const Controls = memo(({ session }: { session: Session }) => (
  <>
    <Composer session={session} />
    <StatusBar session={session} />
  </>
));

function Close({ id }: { id: string }) {
  const [asking, setAsking] = useState(false);
  const closing = useAction();
  async function close() {
    await reply(api.POST("/api/v1/sessions/{session}/close", { params: ofSession(id) }));
    setAsking(false);
  }
  return (
    <>
      <button type="button" class="button quiet" onClick={() => setAsking(true)}>
        <Icon name="power" />
        {t("session.close")}
      </button>
      {asking && (
        <Dialog title={t("session.closeTitle")} onClose={() => setAsking(false)}>
          <p class="muted">{t("session.closeHelp")}</p>
          <ErrorText error={closing.error} />
          <form method="dialog" class="dialog-actions">
            <button type="submit" class="button">
              {t("app.cancel")}
            </button>
            <button type="button" class="button danger" disabled={closing.busy} onClick={() => closing.run(close)}>
              {t("session.closeConfirm")}
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}
