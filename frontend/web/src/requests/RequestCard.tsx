import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Choice, ItemOf } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Icon } from "../ui/Icon";
import { memo } from "../ui/memo";
import { answersOf, BLANK, QuestionField } from "./QuestionField";
import { useReplies } from "./replies";
import { Subject } from "./Subject";
import "./requests.css";

interface Props {
  request: ItemOf<"request">;
  session: string;
  /** The name of that session, where it is a child of what is in view. */
  child?: string;
}

/** An open request and the means to settle it. It needs nothing else of its session, so it can stand anywhere. */
export const RequestCard = memo(({ request, session, child }: Props) => {
  const { questions, choices } = request;
  const asker = [child, request.asker].filter(Boolean).join(" › ");
  const action = useAction();
  const [reason, setReason] = useState("");
  const { replies, change, forget } = useReplies(session, request);
  const given = questions.map((question, index) => ({ question, values: answersOf(replies[index] ?? BLANK) }));
  const complete = given.every(({ question, values }) => question.optional || values.length > 0);
  const accept = choices.find(({ decision }) => decision !== "deny");
  const deny = choices.find(({ decision }) => decision === "deny");

  function settle({ decision }: Choice) {
    const denied = decision === "deny";
    const answered = denied ? [] : given.filter(({ values }) => values.length > 0);
    const answers = Object.fromEntries(answered.map(({ question, values }) => [question.id, values]));
    const body = { request: request.id, decision, reason: denied ? reason.trim() : "", answers };
    const params = ofSession(session);
    void action.run(() => reply(api.POST("/api/v1/sessions/{session}/answer", { params, body })).then(forget));
  }

  // Enter clicks the submit button. In an answer it should accept; in the reason for denying it must not.
  const onEnter = questions.length ? accept : deny;

  return (
    <form class="request" aria-label={request.title} onSubmit={(event) => event.preventDefault()}>
      <h2>
        <Icon name={questions.length ? "question" : "shield"} />
        <span>{request.title}</span>
        {(request.parent !== null || asker) && <span class="tag">{t("chat.subAgent")}</span>}
      </h2>
      {asker && <p class="footnote request-asker">{t("request.asker", { name: asker })}</p>}
      <div class="request-body">
        {request.blocking === false && <p class="footnote">{t("request.notWaiting")}</p>}
        <Subject request={request} />
        {questions.map((question, index) => (
          <QuestionField
            key={question.id}
            question={question}
            reply={replies[index] ?? BLANK}
            onChange={(changed) => change(index, changed)}
          />
        ))}
      </div>
      <div class="request-actions">
        {choices.map((choice) => (
          <button
            key={choice.decision}
            type={choice === onEnter ? "submit" : "button"}
            class={choice === accept ? "button primary" : "button"}
            data-decision={choice.decision}
            disabled={action.busy || (choice !== deny && !complete)}
            onClick={() => settle(choice)}
          >
            {choice.label}
          </button>
        ))}
        {deny && !questions.length && (
          <input
            class="input"
            value={reason}
            placeholder={t("request.reason")}
            aria-label={t("request.reason")}
            onInput={(event) => setReason(event.currentTarget.value)}
          />
        )}
      </div>
      <ErrorText error={action.error} />
    </form>
  );
});
