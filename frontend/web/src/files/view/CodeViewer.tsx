import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { ViewerProps } from "../../workspace/slots";
import { awaitsFocus } from "../focus";
import { Editor } from "./editor";
import { openFile } from "./OpenFile";

export function CodeViewer({ session, path, line }: ViewerProps) {
  const file = openFile(session, path);
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(undefined);
  useLayoutEffect(() => {
    if (host.current) editor.current = new Editor(file, host.current);
    return () => editor.current?.close();
  }, [file]);
  useLayoutEffect(() => editor.current?.goTo(line), [file, line]);
  useEffect(() => {
    // On a touch screen that would bring up the keyboard.
    if (awaitsFocus(host.current) && matchMedia("(pointer: fine)").matches) editor.current?.focus();
  }, []);
  return <div class="file-editor" ref={host} />;
}
