/** The timeline of one of an agent's own sub-agents. */
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { arrange } from "../chat/arrange";
import { ChatPlace } from "../chat/linkifiers";
import { Rows } from "../chat/Rows";
import { t } from "../i18n";
import { RequestCard } from "../requests/RequestCard";
import { useConversation } from "../state/live";
import { isOpen, openRequests } from "../state/timeline";
import { ErrorText } from "../ui/action";
import { Fold, OpenFolds } from "../ui/Fold";
import { Output } from "../ui/Output";
import { SessionFolder } from "../ui/paths";
import { Pane } from "../views/Pane";
import { heading } from "../views/SessionView";
import { NativeCard } from "./NativeCard";
import { ParentLink } from "./ParentLink";
import { useWork } from "./useWork";

const NEAR_END_PIXELS = 40;

export function SubAgentPane({ session, call }: { session: string; call: string }) {
  return <Work key={`${session}/${call}`} session={session} id={Number(call)} />;
}

function Work({ session, id }: { session: string; id: number }) {
  const conversation = useConversation(session);
  const timeline = conversation.timeline.value;
  const { call, steps, more, readOn, error } = useWork(session, id, timeline);
  const opened = useMemo(() => new Set<string>(), []);
  const viewport = useRef<HTMLElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current && call && isOpen(call) && !more)
      viewport.current?.scrollTo(0, viewport.current.scrollHeight);
  });

  function scrolled({ currentTarget: view }: { currentTarget: HTMLElement }) {
    following.current = view.scrollHeight - view.scrollTop - view.clientHeight < NEAR_END_PIXELS;
  }

  const task = call?.input?.prompt;
  return (
    <Pane title={call?.title || t("chat.subAgent")} subtitle={timeline && heading(timeline.session).subtitle}>
      <ParentLink parent={session} />
      <SessionFolder.Provider value={timeline?.session.cwd ?? ""}>
        <div class="chat">
          <section ref={viewport} class="chat-viewport" aria-label={t("subagent.work")} onScroll={scrolled}>
            <div class="column">
              {call && timeline && (
                <ChatPlace.Provider value={timeline.session}>
                  <OpenFolds.Provider value={opened}>
                    <NativeCard item={call} session={session} nested={steps} inPane />
                    {typeof task === "string" && (
                      <Fold icon="send" label={t("subagent.task")} detail={task}>
                        {() => <Output text={task} />}
                      </Fold>
                    )}
                    <Rows rows={arrange(steps)} session={session} />
                  </OpenFolds.Provider>
                </ChatPlace.Provider>
              )}
              {more && (
                <div class="chat-earlier">
                  <button type="button" class="button quiet small" onClick={readOn}>
                    {t("search.later")}
                  </button>
                </div>
              )}
              <ErrorText error={error ?? conversation.refusal.value} />
            </div>
          </section>
        </div>
        <div class="dock column">
          <div class="requests">
            {(timeline ? openRequests(timeline) : [])
              .filter(({ parent }) => parent === id)
              .map((request) => (
                <RequestCard key={request.id} request={request} session={session} />
              ))}
          </div>
        </div>
      </SessionFolder.Provider>
    </Pane>
  );
}
