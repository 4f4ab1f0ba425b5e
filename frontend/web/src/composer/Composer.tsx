import { api, ofSession, reply } from "../api/client";
import type { PromptBody, Session } from "../api/types";
import { t } from "../i18n";
import { Notifications } from "../messages";
import { harnessName } from "../state/harnesses";
import { ErrorText, useAction } from "../ui/action";
import { Icon } from "../ui/Icon";
import { late } from "../ui/late";
import { draftOf } from "./draft";
import { PromptBox } from "./PromptBox";
import { useSlashCommands } from "./slashCommands";

const Queue = late(async () => (await import("../queue/Queue")).Queue, { urgent: true });

export function Composer({ session }: { session: Session }) {
  const draft = draftOf(session.id);
  const commands = useSlashCommands(session);
  const sending = useAction();
  const stopping = useAction();
  const params = ofSession(session.id);
  const { capabilities } = session.agent;
  const inTurn = session.state === "running" || session.state === "requires_action";
  const unsendable = draft.empty || sending.busy || session.state === "stale";

  function send(steer: boolean) {
    const deliver = (body: PromptBody) => reply(api.POST("/api/v1/sessions/{session}/prompts", { params, body }));
    if (!unsendable) void sending.run(() => draft.send(deliver, steer));
  }

  function stop() {
    void stopping.run(() => reply(api.POST("/api/v1/sessions/{session}/stop", { params })));
  }

  return (
    <form
      class="composer"
      onSubmit={(event) => {
        event.preventDefault();
        send(false);
      }}
    >
      {session.notifications && <Notifications pending={session.notifications} />}
      {session.queue.length > 0 && <Queue session={session} inTurn={inTurn} />}
      {/* If only the reply was lost, the host has emptied the draft, and nothing is left to try again. */}
      <ErrorText error={draft.empty ? undefined : sending.error} />
      <ErrorText error={inTurn ? stopping.error : undefined} />
      <PromptBox
        draft={draft}
        host={session.host}
        cwd={session.cwd}
        sources={[commands]}
        label={t("composer.label")}
        placeholder={t(session.state === "stopped" ? "composer.resume" : "composer.placeholder", {
          agent: harnessName(session),
        })}
      >
        {inTurn && (
          <button type="button" class="button" disabled={stopping.busy} onClick={stop}>
            <Icon name="stop" />
            {t("composer.stop")}
          </button>
        )}
        {inTurn && capabilities?.steer && !session.agent.reviewing && !session.quota_wait && (
          <button
            type="button"
            class="button"
            title={t("composer.steerHelp")}
            disabled={unsendable}
            onClick={() => send(true)}
          >
            {t("composer.steer")}
          </button>
        )}
        <button type="submit" class="button primary" disabled={unsendable}>
          <Icon name="send" />
          {t(inTurn ? "composer.queue" : "composer.send")}
        </button>
      </PromptBox>
    </form>
  );
}
