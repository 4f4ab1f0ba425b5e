import { useRef, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Difference } from "../api/types";
import { useFolder } from "../files/useFolder";
import { t } from "../i18n";
import { paths, stay } from "../router";
import { Callout } from "../ui/Callout";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { Pane } from "../views/Pane";
import { changesActions, matching } from "../workspace/slots";
import { Counts, changesUrl } from "./Counts";
import { FileDiff } from "./FileDiff";
import "./changes.css";

const FILES_AT_ONCE = 200;
const [OPEN_FILES, OPEN_LINES] = [12, 400];

export function ChangesPane({ session, turn: named }: { session: string; turn?: string }) {
  const turn = Number(named) || undefined;
  const scope = `${session} ${turn}`;
  const [found, setFound] = useState<{ scope: string; changes?: Difference; error?: string }>();
  const asks = useRef(0);

  async function refresh() {
    const ask = ++asks.current;
    const params = { ...ofSession(session), query: { turn } };
    const answer = await reply(api.GET("/api/v1/sessions/{session}/changes", { params })).then(
      (changes) => ({ changes }),
      (error) => ({ error: error.message }),
    );
    if (ask === asks.current) setFound({ scope, ...answer });
  }
  const listed = useFolder(session, refresh, turn);
  const { changes, error } = found?.scope === scope ? found : { changes: undefined, error: undefined };
  const turns = listed?.turns ?? 0;

  return (
    <Pane
      title={t("changes.title")}
      subtitle={listed?.title}
      actions={
        <>
          <Link class="button quiet square" to={paths.session(session)} label={t("files.session")}>
            <Icon name="agent" />
          </Link>
          <button type="button" class="button quiet square" onClick={refresh}>
            <Icon name="refresh" label={t("files.refresh")} />
          </button>
        </>
      }
    >
      <div class="changes-toolbar">
        <select
          class="input"
          aria-label={t("changes.scope")}
          value={turn ?? ""}
          onChange={(event) => stay(changesUrl(session, Number(event.currentTarget.value) || undefined))}
        >
          <option value="">{t("changes.session")}</option>
          {Array.from({ length: turns }, (_, index) => turns - index).map((number) => (
            <option key={number} value={number}>
              {t("changes.turn", { number })}
            </option>
          ))}
        </select>
        <p class="footnote spacer" role="status">
          {!!changes?.count && (
            <>
              {t("changes.files", { count: changes.count })} <Counts {...changes} />
            </>
          )}
        </p>
        <div class="changes-actions">
          {listed &&
            matching(changesActions, { session: listed }).map(([id, action]) => (
              <action.component key={id} session={listed} />
            ))}
        </div>
      </div>
      <div class="changes-body" aria-busy={!changes && !error}>
        {error && <Callout level="warning" text={error} />}
        {changes && <Files key={scope} session={session} changes={changes} />}
      </div>
    </Pane>
  );
}

function Files({ session, changes: { files, count } }: { session: string; changes: Difference }) {
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  if (!count) return <p class="changes-empty muted">{t("changes.none")}</p>;
  return (
    <>
      <p class="footnote">{t("changes.help")}</p>
      {files.slice(0, limit).map((file) => (
        <FileDiff
          key={file.path}
          session={session}
          file={file}
          startsOpen={count <= OPEN_FILES && file.added + file.removed <= OPEN_LINES}
        />
      ))}
      {files.length > limit ? (
        <button type="button" class="text-button more" onClick={() => setLimit(limit * 3)}>
          {t("changes.moreFiles", { count: files.length - limit })}
        </button>
      ) : (
        count > files.length && <p class="footnote">{t("changes.unlisted", { count: count - files.length })}</p>
      )}
    </>
  );
}
