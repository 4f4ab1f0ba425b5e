import type { RefObject } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import { t } from "../i18n";
import { Icon } from "../ui/Icon";
import type { Draft } from "./draft";
import { mentionAt, mentionOf } from "./editing";

/** Completes the name of a file in `cwd` after an `@`. */
export function useMentions(field: RefObject<HTMLTextAreaElement | null>, draft: Draft, host: string, cwd: string) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const [found, setFound] = useState<{ paths: string[]; error?: string }>();
  const [active, setActive] = useState(0);
  const latest = useRef<Promise<string[]>>(undefined);
  const open = typed !== undefined && found !== undefined;
  const paths = open ? found.paths : [];

  useEffect(() => {
    if (typed === undefined) setFound(undefined);
  }, [typed]);

  const mentionNow = () => (field.current ? mentionAt(field.current.value, field.current.selectionEnd) : undefined);
  const close = () => setTyped(undefined);

  /** Call after each input. */
  function search() {
    const text = cwd ? mentionNow()?.typed : undefined;
    setTyped(text);
    setActive(0);
    latest.current = undefined;
    if (text === undefined) return;
    const request = reply(api.GET("/api/v1/mentions", { params: { query: { host, cwd, text } } })).then(
      (paths) => ({ paths }),
      (error: Error) => ({ paths: [], error: error.message }),
    );
    const mine: Promise<string[]> = request.then((result) => {
      if (latest.current === mine) setFound(result);
      return result.paths;
    });
    latest.current = mine;
  }

  function choose(path: string | undefined) {
    const mention = mentionNow();
    if (!path || !mention || !field.current) return;
    field.current.setRangeText(mentionOf(path), mention.start, field.current.selectionEnd, "end");
    draft.type(field.current.value);
    close();
  }

  /** Returns whether the key was for the list. */
  function keyDown({ key, shiftKey }: KeyboardEvent): boolean {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (open && key === "Escape") close();
    else if (paths.length === 0 || shiftKey) return false;
    else if (step) {
      const next = (active + step + paths.length) % paths.length;
      setActive(next);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (key === "Enter" || key === "Tab") {
      void latest.current?.then((newest) => choose(newest[active])); // The list may still be that of fewer letters.
    } else return false;
    return true;
  }

  const list = open && (
    // biome-ignore lint/a11y/noStaticElementInteractions: this only keeps the focus in the field
    <div class="mentions" onMouseDown={(event) => event.preventDefault()}>
      {paths.length === 0 ? (
        <p class="muted" role="status">
          {found.error ?? t("mention.none")}
        </p>
      ) : (
        <div id={id} role="listbox" tabIndex={0} aria-label={t("mention.list")}>
          {paths.map((path, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the field takes the keys
            <div
              key={path}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              title={path}
              aria-selected={index === active}
              onClick={() => choose(path)}
            >
              <Icon name="read" />
              <span class="ellipsis">{path.slice(path.lastIndexOf("/") + 1)}</span>
              <span class="ellipsis muted">{path.slice(0, Math.max(0, path.lastIndexOf("/")))}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );

  const aria = paths.length > 0 ? { "aria-controls": id, "aria-activedescendant": `${id}-${active}` } : {};
  const caretMoved = () => mentionNow()?.typed === typed || close();
  return { list, aria, search, caretMoved, keyDown, close };
}
