import { useEffect, useMemo, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { FileChange, Patch } from "../api/types";
import { fileUrl } from "../files/urls";
import { t } from "../i18n";
import { ErrorText } from "../ui/action";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { showOverlay } from "../ui/overlays";
import { CommentDialog } from "./CommentDialog";
import { Counts } from "./Counts";
import { type Line, parseLines } from "./lines";

const LINES_AT_ONCE = 500;
const LINE_CHARACTERS = 2_000;
const SIGNS = { added: "+", removed: "−", context: "", hunk: "" };

interface Props {
  session: string;
  file: FileChange;
}

/** Its lines are fetched only while it is open. */
export function FileDiff({ session, file, startsOpen }: Props & { startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details class="changed-file" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        <span class="changed-path">{file.old_path ? `${file.old_path} → ${file.path}` : file.path}</span>
        {file.status !== "modified" && <span class="tag">{t(`changes.${file.status}`)}</span>}
        {file.added + file.removed > 0 && <Counts {...file} />}
      </summary>
      {open && (
        <>
          {file.added + file.removed > 0 && (
            <Hunks key={`${file.old?.blob} ${file.new?.blob}`} session={session} file={file} />
          )}
          <p class="changed-notes footnote">
            {file.binary && <span>{t("changes.binary")}</span>}
            {file.new && file.new.kind !== (file.old?.kind ?? "file") && <span>{t(`changes.${file.new.kind}`)}</span>}
            {file.new && (
              <Link class="file-link" to={fileUrl(session, file.path)}>
                {t("changes.openFile")}
              </Link>
            )}
          </p>
        </>
      )}
    </details>
  );
}

function Hunks({ session, file }: Props) {
  const [{ patch, error }, setFound] = useState<{ patch?: Patch; error?: string }>({});
  useEffect(() => {
    const params = { ...ofSession(session), query: { old: file.old?.blob, new: file.new?.blob } };
    reply(api.GET("/api/v1/sessions/{session}/changes/patch", { params })).then(
      (patch) => setFound({ patch }),
      (error) => setFound({ error: error.message }),
    );
  }, []);
  const lines = useMemo(() => parseLines(patch?.text ?? ""), [patch]);
  const [limit, setLimit] = useState(LINES_AT_ONCE);
  const first = lines.find((line) => line.number);

  function comment(line: Line) {
    const path = (line.kind === "removed" && file.old_path) || file.path;
    showOverlay((close) => <CommentDialog session={session} path={path} line={line} onClose={close} />);
  }

  return (
    <div class="hunks" aria-busy={!patch && !error}>
      <ErrorText error={error} />
      {lines.slice(0, limit).map((line, index) => (
        <div key={index} class="diff-line" data-kind={line.kind}>
          {line.number && (
            <button
              type="button"
              tabIndex={line === first ? 0 : -1}
              aria-label={t(line.kind === "removed" ? "changes.commentRemoved" : "changes.commentLine", {
                line: `${line.number}`,
              })}
              onClick={() => comment(line)}
              onKeyDown={moveByArrows}
            >
              {line.number}
            </button>
          )}
          <span class="diff-sign">{SIGNS[line.kind]}</span>
          <code>{line.text.length > LINE_CHARACTERS ? `${line.text.slice(0, LINE_CHARACTERS)}…` : line.text}</code>
        </div>
      ))}
      {lines.length > limit ? (
        <button type="button" class="text-button more" onClick={() => setLimit(limit * 3)}>
          {t("changes.moreLines", { count: lines.length - limit })}
        </button>
      ) : (
        patch?.cut && <p class="changed-notes footnote">{t("changes.cut")}</p>
      )}
    </div>
  );
}

/** A file's lines are one stop for Tab. */
function moveByArrows(event: KeyboardEvent) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const from = event.currentTarget as HTMLElement;
  const all = [...(from.closest(".hunks")?.querySelectorAll<HTMLElement>(".diff-line button") ?? [])];
  all[all.indexOf(from) + step]?.focus();
}
