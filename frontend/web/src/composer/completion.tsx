import type { RefObject } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "../ui/Icon";
import type { Draft } from "./draft";
import type { Mention } from "./editing";

interface Suggestion {
  /** What replaces the typed part. */
  text: string;
  title: string;
  name: string;
  detail: string;
}

export interface Source {
  label: string;
  /** Said when nothing matches. Without it, the list just closes. */
  none?: string;
  icon: IconName;
  /** What is being typed just before the caret, if this source completes it. */
  at(text: string, caret: number): Mention | undefined;
  find(typed: string): Promise<Suggestion[]>;
}

/** A list of suggestions over the field, from the first source that knows what is being typed. */
export function useCompletion(field: RefObject<HTMLTextAreaElement | null>, draft: Draft, sources: Source[]) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const [found, setFound] = useState<{ source: Source; suggestions: Suggestion[]; note?: string }>();
  const [active, setActive] = useState(0);
  const latest = useRef<Promise<Suggestion[]>>(undefined);
  const suggestions = (typed !== undefined && found?.suggestions) || [];
  const open = typed !== undefined && found !== undefined && (suggestions.length > 0 || found.note !== undefined);

  useEffect(() => {
    if (typed === undefined) setFound(undefined);
  }, [typed]);

  const close = () => setTyped(undefined);

  function typing() {
    for (const source of sources) {
      const part = field.current && source.at(field.current.value, field.current.selectionEnd);
      if (part) return { source, ...part };
    }
    return undefined;
  }

  /** Call after each input. */
  function search() {
    const now = typing();
    setTyped(now?.typed);
    setActive(0);
    latest.current = undefined;
    if (!now) return;
    const { source } = now;
    const request = source.find(now.typed).then(
      (suggestions) => ({ source, suggestions, note: source.none }),
      (error: Error) => ({ source, suggestions: [], note: error.message }),
    );
    const mine: Promise<Suggestion[]> = request.then((result) => {
      if (latest.current === mine) setFound(result);
      return result.suggestions;
    });
    latest.current = mine;
  }

  function choose(suggestion: Suggestion | undefined) {
    const now = typing();
    if (!suggestion || !now || !field.current) return;
    field.current.setRangeText(suggestion.text, now.start, field.current.selectionEnd, "end");
    draft.type(field.current.value);
    close();
  }

  /** Returns whether the key was for the list. */
  function keyDown({ key, shiftKey }: KeyboardEvent): boolean {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (open && key === "Escape") close();
    else if (suggestions.length === 0 || shiftKey) return false;
    else if (step) {
      const next = (active + step + suggestions.length) % suggestions.length;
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
      {suggestions.length === 0 ? (
        <p class="muted" role="status">
          {found.note}
        </p>
      ) : (
        <div id={id} role="listbox" tabIndex={0} aria-label={found.source.label}>
          {suggestions.map((suggestion, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the field takes the keys
            <div
              key={suggestion.text}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              title={suggestion.title}
              aria-selected={index === active}
              onClick={() => choose(suggestion)}
            >
              <Icon name={found.source.icon} />
              <span class="ellipsis">{suggestion.name}</span>
              <span class="ellipsis muted">{suggestion.detail}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );

  const aria = suggestions.length > 0 ? { "aria-controls": id, "aria-activedescendant": `${id}-${active}` } : {};
  const caretMoved = () => typing()?.typed === typed || close();
  return { list, aria, search, caretMoved, keyDown, close };
}
