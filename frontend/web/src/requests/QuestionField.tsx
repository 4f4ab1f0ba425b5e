import { useId } from "preact/hooks";
import type { Question } from "../api/types";
import { t } from "../i18n";

export interface Reply {
  chosen: readonly string[];
  text: string;
}

export const BLANK: Reply = { chosen: [], text: "" };

export function answersOf({ chosen, text }: Reply): string[] {
  return text.trim() ? [...chosen, text] : [...chosen];
}

interface Props {
  question: Question;
  reply: Reply;
  onChange(reply: Reply): void;
}

export function QuestionField({ question, reply, onChange }: Props) {
  const { multiple, options } = question;
  const name = useId();
  const textLabel = t(options.length ? "request.otherText" : "request.freeText");
  const notes = [multiple && t("request.multiple"), question.optional && t("new.optional")].filter(Boolean);

  function toggle(label: string) {
    const others = multiple ? reply.chosen.filter((other) => other !== label) : [];
    onChange({ chosen: reply.chosen.includes(label) ? others : [...others, label], text: multiple ? reply.text : "" });
  }

  return (
    <fieldset class="question">
      <legend>
        {question.header && <span class="tag">{question.header}</span>} {question.text}{" "}
        {notes.length > 0 && <span class="muted">({notes.join(", ")})</span>}
      </legend>
      {options.map(({ label, description }) => (
        <label key={label} class="option">
          <input
            type={multiple ? "checkbox" : "radio"}
            name={name}
            checked={reply.chosen.includes(label)}
            onClick={() => toggle(label)}
          />
          <span>
            {label} {description && <span class="muted">{description}</span>}
          </span>
        </label>
      ))}
      {question.free_text && (
        <input
          class="input"
          type={(question.secret ? "password" : "text") as "text"}
          autocomplete="off"
          value={reply.text}
          placeholder={textLabel}
          aria-label={textLabel}
          onInput={({ currentTarget }) => onChange({ chosen: multiple ? reply.chosen : [], text: currentTarget.value })}
        />
      )}
    </fieldset>
  );
}
