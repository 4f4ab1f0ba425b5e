import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../../i18n";
import { ErrorText } from "../../ui/action";
import { stringsOf } from "../words";
import type { ActivePlugin } from "./ActivePlugin";
import { BRIDGE_VERSION, Bridge } from "./bridge";
import { call, onMessage } from "./calls";
import { look } from "./look";
import type { BodyProps } from "./places";

/** A plugin's page. Without `allow-same-origin` its origin is opaque, and the bridge is its only way out. */
export function Frame({
  plugin,
  page,
  title,
  fitted,
  session,
  item,
  file,
}: BodyProps & { plugin: ActivePlugin; page: string }) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [url, setUrl] = useState<string>();
  const [error, setError] = useState<string>();
  const [port, setPort] = useState<MessagePort>();
  const [height, setHeight] = useState<number>();
  const theme = plugin.manifest.capabilities?.includes("theme") ? look.value : undefined;

  useEffect(() => void plugin.fileUrl(page).then(setUrl, ({ message }) => setError(message)), []);
  useLayoutEffect(() => {
    if (error) return;
    let current: MessagePort | undefined;
    function fail(reason: string) {
      current?.close();
      plugin.report(page, reason);
      setError(reason);
    }
    const bridge = new Bridge({
      send: (message) => current?.postMessage(message),
      call: (method, params) => call(plugin, method, params),
      resize: setHeight,
      flooded: () => fail(t("pluginPage.flooded")),
    });
    function greeted({ source, data, ports: [offered] }: MessageEvent) {
      if (!source || source !== frame.current?.contentWindow || !bridge.admits() || !offered) return;
      if (data?.bridge !== BRIDGE_VERSION) return fail(t("pluginPage.version", { version: BRIDGE_VERSION }));
      current?.close();
      current = offered;
      offered.onmessage = (message) => bridge.receive(message.data);
      setPort(offered);
    }
    /** The page gets no event from a click in a frame, and a split needs one to become the active one. */
    function blurred() {
      if (document.activeElement === frame.current)
        frame.current?.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
    }
    const leaving = new AbortController();
    addEventListener("message", greeted, { signal: leaving.signal });
    addEventListener("blur", blurred, { signal: leaving.signal });
    return () => {
      leaving.abort();
      current?.close();
    };
  }, [error]);

  const tell = (event: string, data: unknown) => port?.postMessage({ event, data });
  useEffect(() => theme && tell("theme", theme), [port, theme]);
  useEffect(
    () =>
      tell("context", {
        language: document.documentElement.lang,
        strings: stringsOf(plugin.manifest),
        session,
        item,
        file,
      }),
    [port, session, item, file],
  );
  useEffect(() => port && onMessage(plugin, (message) => tell("message", message)), [port]);

  if (error)
    return (
      <div class="plugin-failure">
        <ErrorText error={error} />
      </div>
    );
  if (!url) return null;
  return (
    <iframe
      ref={frame}
      class="plugin-body"
      title={title}
      sandbox="allow-scripts"
      allow="focus-without-user-activation 'none'"
      referrerpolicy="no-referrer"
      src={url}
      data-fitted={fitted}
      style={fitted && height !== undefined ? { height: `${Math.ceil(height)}px` } : undefined}
    />
  );
}
