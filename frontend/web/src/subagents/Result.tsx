import type { Attempt } from "../api/types";
import { t } from "../i18n";
import { safeHref } from "../markdown/links";
import { Callout } from "../ui/Callout";
import { Words } from "./Card";
import { childName } from "./names";

const LIVE_CHARACTERS = 300;

export type Outcome = Pick<Attempt, "harness" | "host" | "model" | "state" | "ended" | "output" | "report" | "failure">;

/** What an attempt has to show. Its child's report appears only with the verdict on it. */
export function Result(attempt: Outcome) {
  const { state, ended, output, report, failure } = attempt;
  const end = ended === null && output.length > LIVE_CHARACTERS ? `…${output.slice(-LIVE_CHARACTERS)}` : output;
  const level = state === "cancelled" ? "info" : state === "partial" ? "warning" : "error";
  return (
    <>
      {failure && <Callout level={level} text={failure.text} hint={failure.hint} />}
      {ended !== null && report ? (
        <Report by={[childName(attempt), attempt.model].filter(Boolean).join(", ")} {...report} />
      ) : (
        end && (
          <>
            <p class="footnote">{t("subagent.output")}</p>
            <Words text={end} />
          </>
        )
      )}
    </>
  );
}

function Report({ by, summary, claims = [], unfinished = [] }: NonNullable<Attempt["report"]> & { by: string }) {
  return (
    <>
      <p class="footnote">{t("subagent.reportBy", { child: by })}</p>
      <Words text={summary}>
        {claims.length > 0 && (
          <ul class="run-claims">
            {claims.map(({ text, sources = [] }, index) => (
              <li key={index}>
                {text}
                <span class="footnote run-sources">
                  {sources.length ? sources.map((each) => <Source key={each} text={each} />) : t("subagent.noSource")}
                </span>
              </li>
            ))}
          </ul>
        )}
        {unfinished.length > 0 && (
          <>
            <strong>{t("subagent.unfinished")}</strong>
            <ul>
              {unfinished.map((text, index) => (
                <li key={index}>{text}</li>
              ))}
            </ul>
          </>
        )}
      </Words>
    </>
  );
}

/** A path is one on the child's host, so only an address is a link. */
function Source({ text }: { text: string }) {
  const href = /^https?:\/\/\S+$/.test(text) ? safeHref(text) : undefined;
  return href ? (
    <a href={href} target="_blank" rel="noopener noreferrer nofollow">
      {text}
    </a>
  ) : (
    <code>{text}</code>
  );
}
