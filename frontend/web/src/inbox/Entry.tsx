import { useId, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import { RetryId } from "../api/ids";
import type { InboxEntry } from "../api/types";
import { t } from "../i18n";
import { age } from "../i18n/format";
import { Markdown } from "../markdown/Markdown";
import { RequestCard } from "../requests/RequestCard";
import { paths } from "../router";
import { placeOf } from "../sidebar/SessionLink";
import { now } from "../state/clock";
import { harnessName } from "../state/harnesses";
import { mark } from "../state/marks";
import { ErrorText, useAction } from "../ui/action";
import { Callout, Prose } from "../ui/Callout";
import { Link } from "../ui/Link";
import { SessionFolder } from "../ui/paths";
import { isRequest } from "./entries";
import { useSteadiness } from "./steady";

export function Entry({ entry }: { entry: InboxEntry }) {
  const { kind, session, request, preview, time } = entry;
  const reachable = session.state !== "stale" && (request !== null || !isRequest(entry));
  const ref = useSteadiness(reachable);
  const titleId = useId();
  return (
    <article ref={ref} class="inbox-entry" data-kind={kind} tabIndex={-1} aria-labelledby={titleId}>
      <header>
        <h2 id={titleId} class="ellipsis">
          <Link to={paths.session(session.id)}>{session.title}</Link>
        </h2>
        <span class="tag">{t(`inbox.${kind}`)}</span>
        <p class="ellipsis footnote">{[harnessName(session), placeOf(session), age(now.value - time)].join(" · ")}</p>
      </header>
      {preview && (
        <div class="inbox-preview">{kind === "finished" ? <Markdown text={preview} /> : <Prose text={preview} />}</div>
      )}
      <fieldset disabled={!reachable} hidden={isRequest(entry) && !request}>
        <SessionFolder.Provider value={session.cwd}>
          {request ? <RequestCard request={request} session={session.id} /> : <Reply entry={entry} />}
        </SessionFolder.Provider>
      </fieldset>
      {!reachable && <Callout level="warning" text={t("inbox.silent", { host: session.host })} />}
    </article>
  );
}

/** By session, so that a reply outlasts its entry, which another device may dismiss. */
const unsent = new Map<string, string>();

function Reply({ entry: { session, item } }: { entry: InboxEntry }) {
  const [text, setText] = useState(unsent.get(session.id) ?? "");
  const [retry] = useState(() => new RetryId());
  const action = useAction();

  function type(typed: string) {
    unsent.set(session.id, typed);
    setText(typed);
  }

  async function send() {
    const body = { id: retry.for(text), text, images: [], attachments: [], steer: false, from_draft: false };
    await reply(api.POST("/api/v1/sessions/{session}/prompts", { params: ofSession(session.id), body }));
    unsent.delete(session.id);
  }

  return (
    <form
      class="inbox-reply"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) void action.run(send);
      }}
    >
      <input
        class="input"
        value={text}
        enterkeyhint="send"
        placeholder={t("inbox.reply")}
        aria-label={t("inbox.reply")}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <button type="submit" class="button primary" hidden={!text.trim()} disabled={action.busy}>
        {t("inbox.send")}
      </button>
      <button
        type="button"
        class="button"
        data-dismiss
        onClick={() => action.run(() => mark(session.id, { seen: item }))}
      >
        {t("inbox.dismiss")}
      </button>
      <ErrorText error={action.error} />
    </form>
  );
}
