import { createContext, Fragment } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import type { ItemOf } from "../../api/types";
import { locale, t } from "../../i18n";
import { timeOfDay } from "../../i18n/format";
import type { Conversation } from "../../state/conversation";
import { turnOf } from "../../state/timeline";
import { Icon } from "../../ui/Icon";
import { tokenCounts } from "./Turn";

type Message = ItemOf<"user" | "assistant">;
type Side = "above" | "below";

export const ChatConversation = createContext<Conversation | undefined>(undefined);

/** A message's time, which opens to the rest under a mouse, and stays open on a tap, a click or a key. */
export function MessageDetails({ item }: { item: Message }) {
  const id = useId();
  const [hovered, setHovered] = useState<Side>();
  const [pinned, setPinned] = useState<Side>();
  const side = pinned ?? hovered;
  function close() {
    setPinned(undefined);
    setHovered(undefined);
  }
  return (
    <div class="message-details" onPointerLeave={() => setHovered(undefined)}>
      <button
        type="button"
        aria-label={t("details.label", { time: timeOfDay(item.time) })}
        data-time={timeOfDay(item.time)}
        aria-expanded={!!side}
        aria-controls={side && id}
        // Not on entering, which also happens when the stream carries it under a resting mouse.
        onPointerMove={(event) => event.pointerType === "mouse" && setHovered(roomierSide(event.currentTarget))}
        onClick={(event) => (pinned ? close() : setPinned(roomierSide(event.currentTarget)))}
        onKeyDown={(event) => event.key === "Escape" && close()}
        onBlur={close}
      >
        <Icon name="info" />
      </button>
      {side && <Card id={id} side={side} item={item} />}
    </div>
  );
}

/** What the message does not say of itself comes from its turn, and never from the session as it is now. */
function Card({ id, side, item }: { id: string; side: Side; item: Message }) {
  const timeline = useContext(ChatConversation)?.timeline.value;
  const turn = timeline && turnOf(timeline.items, item);
  const own = item.kind === "assistant" ? item : undefined;
  const facts = [
    [t("details.time"), new Date(item.time).toLocaleString(locale, { dateStyle: "medium", timeStyle: "medium" })],
    [t("details.requested"), own?.requested_model ?? turn?.requested_model],
    [t("details.model"), own?.model ?? turn?.model],
    [t("details.effort"), own?.effort ?? turn?.effort],
    [t("details.account"), own?.account ?? turn?.account],
    [t("details.tokens"), turn && tokenCounts(turn).join(" · ")],
  ];
  return (
    <dl id={id} data-side={side}>
      {facts.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value || "–"}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

function roomierSide(button: HTMLElement): Side {
  const view = (button.closest(".chat-viewport") ?? document.body).getBoundingClientRect();
  return button.getBoundingClientRect().top > view.top + view.height / 2 ? "above" : "below";
}
