import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { t } from "../i18n";
import { open, paths } from "../router";
import { harnessName } from "../state/harnesses";
import { shortPath } from "../state/hosts";
import { sessions } from "../state/live";
import { useModal } from "../ui/Dialog";
import { stepped } from "../ui/focus";
import { Icon, type IconName } from "../ui/Icon";
import { commands, runCommand } from "../workspace/commands";
import { currentContext } from "../workspace/context";
import { composing } from "../workspace/keys";
import { paneUrl } from "../workspace/panes";
import { matching } from "../workspace/slots";
import { ranked } from "./fuzzy";
import { Keys, keysOf } from "./Keys";

const MOST_SHOWN = 50;
/** Before anything is typed, so that the commands are in sight too. */
const FIRST_SESSIONS = 5;

interface Choice {
  title: string;
  detail?: string;
  icon?: IconName;
  keys?: string;
  run(beside: boolean): unknown;
}

export function Palette({ onClose }: { onClose(): void }) {
  const dialog = useModal();
  const list = useRef<HTMLDivElement>(null);
  const id = useId();
  const [query, setQuery] = useState("");
  const [at, setAt] = useState(0);
  // Taken once, so that a busy session does not move what is under the person's hand.
  const all = useMemo(() => ({ sessions: sessionChoices(), commands: commandChoices() }), []);
  const found = query.trim()
    ? [
        ...ranked([...all.commands, ...all.sessions], query, ({ title, detail = "" }) => `${title} ${detail}`).slice(
          0,
          MOST_SHOWN,
        ),
        searchChoice(query),
      ]
    : [...all.sessions.slice(0, FIRST_SESSIONS), ...all.commands];
  useLayoutEffect(() => {
    list.current?.children[at]?.scrollIntoView({ block: "nearest" });
  }, [at, query]);

  function choose(choice: Choice | undefined, { altKey }: KeyboardEvent | MouseEvent) {
    if (!choice) return;
    dialog.current?.close();
    choice.run(altKey);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (composing(event)) return;
    const next = event.key.startsWith("Arrow") ? stepped(event.key, at, found.length) : undefined;
    if (next !== undefined) setAt(next);
    else if (event.key === "Enter") choose(found[at], event);
    else return;
    event.preventDefault();
  }

  return (
    <dialog
      ref={dialog}
      class="dialog palette"
      aria-label={t("palette.title")}
      onClose={onClose}
      onKeyDown={onKeyDown}
      onClick={({ target, currentTarget }) => target === currentTarget && currentTarget.close()}
    >
      <label>
        <Icon name="search" />
        <input
          role="combobox"
          aria-label={t("palette.search")}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={found[at] && `${id}-${at}`}
          placeholder={t("palette.search")}
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          value={query}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setAt(0);
          }}
        />
      </label>
      <div ref={list} id={id} role="listbox" aria-label={t("palette.results")}>
        {found.map((choice, index) => (
          <button
            key={index}
            type="button"
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === at}
            onClick={(event) => choose(choice, event)}
          >
            {choice.icon ? <Icon name={choice.icon} /> : <span class="icon" />}
            <span class="ellipsis">{choice.title}</span>
            <span class="ellipsis footnote">{choice.detail}</span>
            {choice.keys && <Keys keys={choice.keys} />}
          </button>
        ))}
      </div>
    </dialog>
  );
}

function searchChoice(text: string): Choice {
  return {
    title: t("search.for", { text }),
    icon: "search",
    run: (beside) => open(paneUrl("search", { text }), { beside }),
  };
}

function sessionChoices(): Choice[] {
  return (sessions.peek() ?? [])
    .toSorted((a, b) => b.updated - a.updated)
    .map((session) => ({
      title: session.title || t("list.untitled"),
      detail: [harnessName(session), shortPath(session.host, session.cwd), session.host].join(" · "),
      icon: "agent",
      run: (beside) => open(paths.session(session.id), { beside }),
    }));
}

function commandChoices(): Choice[] {
  const context = currentContext();
  return matching(commands, context)
    .filter(([, { palette }]) => palette !== false)
    .map(([id, { title, icon }]) => ({ title: title(context), icon, keys: keysOf(id)[0], run: () => runCommand(id) }));
}
