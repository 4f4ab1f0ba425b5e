import { useMemo, useState } from "preact/hooks";
import { ChatPlace } from "../../chat/linkifiers";
import { t } from "../../i18n";
import { fileSize } from "../../i18n/format";
import { Markdown } from "../../markdown/Markdown";
import { useListing } from "../../state/live";
import { Splash } from "../../ui/Splash";
import type { ViewerProps } from "../../workspace/slots";
import { contentUrl } from "../api";
import { folderOf, nameOf } from "../urls";
import { MAX_TEXT_BYTES, openFile } from "./OpenFile";

export function MarkdownViewer({ session, path }: ViewerProps) {
  const { listed } = useListing(session);
  const place = useMemo(() => listed && { ...listed, linksFrom: folderOf(path) }, [listed?.cwd, path]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <article class="file-document" tabIndex={0} aria-label={nameOf(path)}>
      <div class="column">
        <ChatPlace.Provider value={place}>
          <Markdown text={openFile(session, path).text.value.toString()} />
        </ChatPlace.Provider>
      </div>
    </article>
  );
}

export function ImageViewer({ session, path }: ViewerProps) {
  const url = contentUrl(session, path, { version: openFile(session, path).stored.value?.version });
  const [broken, setBroken] = useState<string>();
  if (broken === url) return <Unshown session={session} path={path} title={t("files.badImage")} />;
  return (
    <div class="file-image">
      <img src={url} alt={nameOf(path)} onError={() => setBroken(url)} />
    </div>
  );
}

export function DownloadViewer({ session, path }: ViewerProps) {
  const huge = openFile(session, path).facts.size > MAX_TEXT_BYTES;
  return <Unshown session={session} path={path} title={t(huge ? "files.huge" : "files.binary")} />;
}

function Unshown({ session, path, title }: ViewerProps & { title: string }) {
  return (
    <Splash icon="read" title={title}>
      <a class="button" href={contentUrl(session, path)} download>
        {t("files.downloadSized", { size: fileSize(openFile(session, path).facts.size) })}
      </a>
    </Splash>
  );
}
