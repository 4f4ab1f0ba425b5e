import type { ItemOf, Question } from "../../api/types";
import { t } from "../../i18n";
import { Subject } from "../../requests/Subject";
import { Fold } from "../../ui/Fold";
import type { ItemProps } from "../renderers";

/** The record of a request. While it is open, it is answered in the card above the composer. */
export function Request({ item }: ItemProps<"request">) {
  const { questions, answer } = item;
  const chosen = item.choices.find(({ decision }) => decision === answer?.decision);
  return (
    <Fold
      name={`${item.id}`}
      icon={questions.length ? "question" : "shield"}
      label={t(`request.${item.status}`)}
      aside={<span class="glimpse">{questions[0]?.text ?? item.title}</span>}
    >
      {() => (
        <>
          <Subject request={item} />
          {questions.map((question) => (
            <p key={question.id} class="verbatim">
              {question.text} <strong>{answerTo(question, item)}</strong>
            </p>
          ))}
          {chosen && <p class="footnote verbatim">{[chosen.label, answer?.reason].filter(Boolean).join(": ")}</p>}
        </>
      )}
    </Fold>
  );
}

function answerTo({ id, secret }: Question, { answer }: ItemOf<"request">): string | undefined {
  const given = answer?.answers[id];
  return secret && given?.length ? "••••••" : given?.join(", ");
}
