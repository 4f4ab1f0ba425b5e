import { useLayoutEffect } from "preact/hooks";
import { t } from "../../i18n";
import { fileSize } from "../../i18n/format";
import { open } from "../../router";
import { Guarded } from "../../ui/Guarded";
import { Icon } from "../../ui/Icon";
import { Link } from "../../ui/Link";
import { Splash } from "../../ui/Splash";
import { Pane } from "../../views/Pane";
import { matching, viewers } from "../../workspace/slots";
import { contentUrl } from "../api";
import { fileUrl, folderOf, nameOf, treeUrl } from "../urls";
import { useFolder } from "../useFolder";
import { Notices } from "./Notices";
import { type OpenFile, openFile } from "./OpenFile";
import "./view.css";

interface Props {
  session: string;
  path: string;
  line?: string;
  /** The id of a viewer. */
  view?: string;
}

export function FilePane({ session, path, line, view }: Props) {
  const file = openFile(session, path);
  const listed = useFolder(session, () => file.refresh());
  useLayoutEffect(() => {
    file.views++;
    return () => {
      file.views--;
    };
  }, [file]);
  const stored = file.stored.value;
  const isFile = stored?.kind === "file";
  const details = [folderOf(path), isFile && fileSize(stored.size), listed?.host];
  return (
    <Pane
      title={nameOf(path)}
      subtitle={details.filter(Boolean).join(" · ")}
      actions={
        <>
          <Link class="button quiet square" to={treeUrl(session, path)} label={t("files.reveal")}>
            <Icon name="folder" />
          </Link>
          {isFile && (
            <a class="button quiet square" href={contentUrl(session, path)} download>
              <Icon name="download" label={t("files.download")} />
            </a>
          )}
        </>
      }
    >
      {isFile ? (
        <Content file={file} line={Math.max(Number.parseInt(line ?? "", 10), 1) || undefined} view={view} />
      ) : (
        <Absent file={file} />
      )}
    </Pane>
  );
}

function Content({ file, line, view }: { file: OpenFile; line?: number; view?: string }) {
  const { session, path } = file;
  const offered = matching(viewers, { file: file.facts });
  const wanted = view ?? (line ? "code" : undefined);
  const [shown, viewer] = offered.find(([id]) => id === wanted) ?? offered[0] ?? [];
  const editable = file.stored.value?.format !== undefined;
  return (
    <>
      <Notices file={file} />
      <Guarded key={shown}>{viewer && <viewer.component session={session} path={path} line={line} />}</Guarded>
      {(editable || offered.length > 1) && (
        <div class="file-tools">
          {offered.length > 1 &&
            offered.map(([id, { title }]) => (
              <button
                key={id}
                type="button"
                class="button quiet small"
                aria-pressed={id === shown}
                onClick={() => open(fileUrl(session, path, { line, view: id }))}
              >
                {title()}
              </button>
            ))}
          {editable && <Saving file={file} />}
        </div>
      )}
    </>
  );
}

function Saving({ file }: { file: OpenFile }) {
  const edited = file.edited.value;
  return (
    <>
      <span class="file-state footnote ellipsis" role="status">
        {t(file.saving.value ? "files.saving" : edited ? "files.unsaved" : "files.saved")}
      </span>
      {edited && (
        <button type="button" class="button quiet small" onClick={() => file.reload()}>
          {t("files.revert")}
        </button>
      )}
      <button type="button" class="button primary small" disabled={!edited} onClick={() => file.save()}>
        {t("files.save")}
      </button>
    </>
  );
}

function Absent({ file }: { file: OpenFile }) {
  const [stored, error] = [file.stored.value, file.error.value];
  if (!stored && !error) return null;
  const isFolder = stored?.kind === "folder";
  return (
    <Splash icon={isFolder ? "folder" : "alert"} title={t(isFolder ? "files.isFolder" : "files.cannotOpen")}>
      {!isFolder && <p>{error ?? t("files.special")}</p>}
      <Link class="button" to={treeUrl(file.session, file.path)}>
        {t("files.reveal")}
      </Link>
    </Splash>
  );
}
