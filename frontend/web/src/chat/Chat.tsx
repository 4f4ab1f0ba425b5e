import { useMemo } from "preact/hooks";
import { t } from "../i18n";
import type { Conversation } from "../state/conversation";
import { isThinking, type Timeline } from "../state/timeline";
import { ErrorText } from "../ui/action";
import { OpenFolds } from "../ui/Fold";
import { Icon } from "../ui/Icon";
import { ChatConversation } from "./items/MessageDetails";
import { ChatPlace } from "./linkifiers";
import { Rows } from "./Rows";
import { useWindow } from "./window";
import "./chat.css";

export function Chat({ conversation, timeline }: { conversation: Conversation; timeline: Timeline }) {
  const view = useWindow(conversation, timeline);
  const { id, host, cwd } = timeline.session;
  const place = useMemo(() => ({ id, host, cwd }), [id, host, cwd]);
  const { loading } = view;
  return (
    <div class="chat">
      <section
        ref={view.viewport}
        class="chat-viewport"
        aria-label={t("chat.label")}
        onScroll={view.scrolled}
        onClickCapture={({ target }) => (target as Element).closest("summary, .more") && view.stay()}
      >
        <div class="column">
          {view.hasEarlier && (
            <div class="chat-earlier">
              <button type="button" class="button quiet small" onClick={() => loading.run(view.showEarlier)}>
                {t(loading.busy ? "app.loading" : "chat.earlier")}
              </button>
              <ErrorText error={loading.error} />
            </div>
          )}
          <div class="rows">
            <ChatConversation.Provider value={conversation}>
              <ChatPlace.Provider value={place}>
                <OpenFolds.Provider value={conversation.opened}>
                  <Rows rows={view.rows} session={id} outermost />
                </OpenFolds.Provider>
              </ChatPlace.Provider>
            </ChatConversation.Provider>
          </div>
          {view.live && <Ending timeline={timeline} />}
        </div>
      </section>
      {!view.following && (
        <button type="button" class="button small chat-latest" onClick={view.follow}>
          <Icon name="down" />
          {t("chat.latest")}
        </button>
      )}
    </div>
  );
}

function Ending({ timeline: { items, session } }: { timeline: Timeline }) {
  if (session.state === "running" && !session.quota_wait) {
    return (
      <p class="chat-working footnote">
        <span class="spinner" />
        {t(isThinking(items) ? "chat.thinking" : "chat.working")}
      </p>
    );
  }
  return items.length ? null : <p class="chat-empty muted">{t("chat.empty")}</p>;
}
