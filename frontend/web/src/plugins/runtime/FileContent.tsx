import type { ComponentType } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { readFile } from "../../files/api";
import { MAX_IMAGE_BYTES, openFile } from "../../files/view/OpenFile";
import { t } from "../../i18n";
import { ErrorText } from "../../ui/action";
import type { ViewerProps } from "../../workspace/slots";
import type { BodyProps } from "./places";

/** Hands a viewer the file's text as the editor has it, or else its bytes. */
export function FileContent({
  session,
  path,
  line,
  title,
  Body,
}: ViewerProps & { title: string; Body: ComponentType<BodyProps> }) {
  const { facts, stored, text: edited } = openFile(session, path);
  const text = facts.text ? edited.value : undefined;
  const version = stored.value?.version;
  const [read, setRead] = useState<{ bytes?: Uint8Array; error?: string }>({});
  useEffect(() => {
    if (facts.text || !version) return;
    if (facts.size > MAX_IMAGE_BYTES) return setRead({ error: t("files.huge") });
    let settle: typeof setRead | undefined = setRead;
    readFile(session, path, version).then(
      (bytes) => settle?.({ bytes }),
      ({ message }) => settle?.({ error: message }),
    );
    return () => {
      settle = undefined;
    };
  }, [session, path, version]);
  const file = useMemo(
    () => (text ? { path, line, text: text.toString() } : read.bytes && { path, bytes: read.bytes }),
    [path, line, text, read],
  );
  return file ? <Body title={title} session={session} file={file} /> : <ErrorText error={read.error} />;
}
