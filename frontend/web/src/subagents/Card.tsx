/** The one look of a child's work, be it an agent's own sub-agent or a managed run. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../i18n";
import { Markdown } from "../markdown/Markdown";
import { open } from "../router";
import { Icon } from "../ui/Icon";
import "./subagents.css";

const SHORT_CHARACTERS = 600;

export type Tone = "working" | "waiting" | "good" | "mixed" | "bad" | "stopped";

const ICONS = { waiting: "clock", good: "check", mixed: "alert", bad: "alert", stopped: "stop" } as const;

interface Props {
  title: string;
  state: string;
  tone: Tone;
  /** Empty ones are left out. */
  facts: readonly (string | false | null | undefined)[];
  /** The view of the child's own timeline. */
  url?: string;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, state, tone, facts, url, actions, children }: Props) {
  return (
    <article class="agent-card" aria-label={title} data-tone={tone}>
      <div class="agent-card-heading">
        <Icon name="agent" />
        <strong title={title}>{title}</strong>
        <span class="agent-card-state" role="status">
          {tone === "working" ? <span class="spinner" /> : <Icon name={ICONS[tone]} />}
          {state}
        </span>
      </div>
      <p class="footnote">{facts.filter(Boolean).join(" · ")}</p>
      {children}
      <div class="agent-card-actions">
        {url && (
          <button type="button" class="button small" onClick={() => open(url, { beside: true })}>
            <Icon name="splitRight" />
            {t("subagent.open")}
          </button>
        )}
        {actions}
      </div>
    </article>
  );
}

/** A child's words, which are set off from its parent's. */
export function Words({ text, children }: { text: string; children?: ComponentChildren }) {
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > SHORT_CHARACTERS;
  return (
    <div class="agent-card-words">
      <Markdown text={cut ? `${text.slice(0, SHORT_CHARACTERS)}…` : text} streaming={false} />
      {cut && (
        <button type="button" class="text-button more" onClick={() => setWhole(true)}>
          {t("subagent.whole")}
        </button>
      )}
      {children}
    </div>
  );
}
