import type { ItemOf } from "../api/types";
import { Icon } from "./Icon";

export function Callout({ level, text, hint }: { level: ItemOf<"notice">["level"]; text: string; hint?: string }) {
  return (
    <div class="callout" data-level={level}>
      <Icon name={level === "info" ? "info" : "alert"} />
      <div>
        <p>
          <Prose text={text} />
        </p>
        {hint && (
          <p class="muted">
            <Prose text={hint} />
          </p>
        )}
      </div>
    </div>
  );
}

/** The server's own words, which put commands in backticks. */
export function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}
