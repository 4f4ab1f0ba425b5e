import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../../i18n";
import { paths } from "../../router";
import { shortPath } from "../../state/hosts";
import { Icon } from "../../ui/Icon";
import { Link } from "../../ui/Link";
import { toast } from "../../ui/overlays";
import { Pane } from "../../views/Pane";
import { nameOf } from "../urls";
import { useFolder } from "../useFolder";
import { folderAt, treeOf } from "./FolderTree";
import { Tree } from "./Tree";
import { type Upload, uploadFiles, uploads } from "./uploads";
import "./tree.css";

export function FilesPane({ session, path }: { session: string; path?: string }) {
  const tree = treeOf(session);
  const listed = useFolder(session, () => tree.refresh());
  useEffect(() => {
    if (path) tree.reveal(path);
  }, [tree, path]);
  const picker = useRef<HTMLInputElement>(null);
  const { dropFolder, handlers } = useDrop(session);
  const rootName = nameOf(listed?.cwd ?? "") || "/";
  const target = dropFolder ?? folderAt(tree.current.value);
  return (
    <Pane
      title={t("files.title")}
      subtitle={listed && `${shortPath(listed.host, listed.cwd)} · ${listed.host}`}
      actions={
        <>
          <Link class="button quiet square" to={paths.session(session)} label={t("files.session")}>
            <Icon name="agent" />
          </Link>
          <button type="button" class="button quiet square" onClick={() => tree.refresh()}>
            <Icon name="refresh" label={t("files.refresh")} />
          </button>
        </>
      }
    >
      <div class="file-drop" data-dropping={dropFolder !== undefined} {...handlers}>
        <Tree tree={tree} rootName={rootName} />
      </div>
      <ul class="file-uploads" aria-live="polite">
        {uploads.value.map((upload, index) => upload.session === session && <UploadRow key={index} upload={upload} />)}
      </ul>
      <div class="file-target">
        <span class="footnote ellipsis">{t("files.target", { folder: target || rootName })}</span>
        <button type="button" class="button small" onClick={() => picker.current?.click()}>
          <Icon name="upload" />
          {t("files.upload")}
        </button>
        <input
          type="file"
          multiple
          hidden
          ref={picker}
          onChange={({ currentTarget: input }) => {
            uploadFiles(session, target, input.files ?? []);
            input.value = "";
          }}
        />
      </div>
    </Pane>
  );
}

function useDrop(session: string) {
  const [dropFolder, setDropFolder] = useState<string>();
  const under = ({ target }: DragEvent) =>
    (target as Element).closest<HTMLElement>("[data-folder]")?.dataset.folder ?? "";
  const handlers = {
    onDragOver(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDropFolder(under(event));
    },
    onDragLeave: () => setDropFolder(undefined),
    onDrop(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDropFolder(undefined);
      const items = [...event.dataTransfer.items];
      const notFolders = items.filter((item) => !item.webkitGetAsEntry()?.isDirectory);
      if (notFolders.length < items.length) toast(t("files.noFolders"), { level: "error" });
      const files = notFolders.flatMap((item) => item.getAsFile() ?? []);
      uploadFiles(session, under(event), files);
    },
  };
  return { dropFolder, handlers };
}

function UploadRow({ upload }: { upload: Upload }) {
  const problem = upload.problem.value;
  return (
    <li>
      <div>
        <p class="ellipsis">{upload.path}</p>
        {problem ? (
          <p class={problem.exists ? "footnote" : "error-text"}>{problem.text}</p>
        ) : (
          <progress value={upload.progress.value} aria-label={upload.path} />
        )}
      </div>
      {problem && (
        <button type="button" class="button small" onClick={() => upload.start({ overwrite: problem.exists })}>
          {t(problem.exists ? "files.replace" : "files.retry")}
        </button>
      )}
      <button type="button" class="button quiet small" onClick={() => upload.remove()}>
        {t("app.cancel")}
      </button>
    </li>
  );
}
