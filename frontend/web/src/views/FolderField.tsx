import { useEffect, useId, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import { t } from "../i18n";
import { shortPath } from "../state/hosts";
import { Icon } from "../ui/Icon";

interface Props {
  host: string;
  value: string;
  recent: readonly string[];
  onChange(value: string): void;
}

/** A path on a host, completed as it is typed. */
export function FolderField({ host, value, recent, onChange }: Props) {
  const id = useId();
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const matches = useCompletions(host, open ? value || "~/" : undefined);

  function change(path: string) {
    onChange(path);
    setActive(-1);
    setOpen(true);
  }

  function keyDown(event: KeyboardEvent) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const match = matches[active];
    if (step) {
      const next = Math.max(0, Math.min(matches.length - 1, active + step));
      setOpen(true);
      setActive(next);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && match) change(match);
    else if (event.key === "Enter" || event.key === "Escape") setOpen(false);
    else return;
    event.preventDefault();
  }

  return (
    <div class="field">
      <label class="field-label" for={id}>
        {t("new.folder")}
      </label>
      <div class="combobox">
        <input
          id={id}
          class="input"
          role="combobox"
          aria-expanded={matches.length > 0}
          aria-controls={`${id}-list`}
          aria-activedescendant={matches[active] && `${id}-${active}`}
          required
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          placeholder={t("new.folderPlaceholder")}
          value={value}
          onInput={(event) => change(event.currentTarget.value)}
          onClick={() => setOpen(true)}
          onBlur={() => setOpen(false)}
          onKeyDown={keyDown}
        />
        <div id={`${id}-list`} role="listbox" tabIndex={-1} aria-label={t("new.folder")} hidden={matches.length === 0}>
          {matches.map((path, index) => (
            <div
              key={path}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onMouseDown={(event) => {
                event.preventDefault(); // The field keeps the focus.
                change(path);
              }}
            >
              <Icon name="folder" />
              <span>{path}</span>
            </div>
          ))}
        </div>
      </div>
      {recent.length > 0 && (
        <ul class="recent" aria-label={t("new.recent")}>
          {recent.map((path) => (
            <li key={path}>
              <button type="button" class="button quiet small" title={path} onClick={() => onChange(path)}>
                <Icon name="clock" />
                <span class="ellipsis">{path}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** Each ends in a slash, so that choosing one goes on to the folders inside it. */
function useCompletions(host: string, prefix: string | undefined): string[] {
  const [found, setFound] = useState<string[]>([]);
  useEffect(() => {
    if (prefix === undefined) return setFound([]);
    const request = new AbortController();
    reply(api.GET("/api/v1/folders", { params: { query: { host, prefix } }, signal: request.signal })).then(
      setFound,
      () => request.signal.aborted || setFound([]), // Starting the session says what is wrong with the path.
    );
    return () => request.abort();
  }, [host, prefix]);
  return prefix === undefined ? [] : found.map((path) => shortPath(host, path).replace(/\/?$/, "/"));
}
