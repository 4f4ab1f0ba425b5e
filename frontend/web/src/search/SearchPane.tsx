import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Hit, SearchResults } from "../api/types";
import { t } from "../i18n";
import { dateAndTime } from "../i18n/format";
import { paths, stay } from "../router";
import { harnessName, knownHarnesses } from "../state/harnesses";
import { hosts, shortPath } from "../state/hosts";
import { ErrorText } from "../ui/action";
import { Callout } from "../ui/Callout";
import { offerFocus, stepped } from "../ui/focus";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { SearchField } from "../ui/SearchField";
import { Select } from "../ui/Select";
import { Pane } from "../views/Pane";
import { paneUrl } from "../workspace/panes";
import { type Query, useResults } from "./useResults";
import "./search.css";

/** The view's query. `since` and `until` are days, both included. */
type Place = Partial<Record<"text" | "host" | "harness" | "folder" | "kind" | "session" | "since" | "until", string>>;

const KINDS = [
  "title",
  "user",
  "assistant",
  "reasoning",
  "tool",
  "plan",
  "request",
  "message",
  "compaction",
  "subagent",
] as const;

export function SearchPane(place: Place) {
  const { text = "", host, harness, folder, kind, since, until, session } = place;
  const root = useRef<HTMLDivElement>(null);
  const filtered = Boolean(host || harness || folder || kind || since || until);
  const [showsFilters, setShowsFilters] = useState(filtered);
  const query = { text, host, harness, folder, kind, session, since: dayStart(since), until: dayStart(until, 1) };
  const { results, error, fresh, more } = useResults(query as Query);
  useLayoutEffect(() => offerFocus(root.current?.querySelector("input")), []);

  function change(part: Place) {
    stay(paneUrl("search", Object.fromEntries(Object.entries({ ...place, ...part }).filter(([, value]) => value))));
  }

  function onKeyDown(event: KeyboardEvent) {
    const stops = [...(root.current?.querySelectorAll<HTMLElement>(".search-box input, .search-hit") ?? [])];
    const at = stops.indexOf(event.target as HTMLElement);
    const key = event.key === "Enter" && at === 0 ? "ArrowDown" : event.key;
    const next = at < 0 || event.isComposing || !key.startsWith("Arrow") ? undefined : stepped(key, at, stops.length);
    if (next === undefined) return;
    event.preventDefault();
    stops[next]?.focus();
  }

  return (
    <Pane title={t("search.title")}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the field and the links inside */}
      <div ref={root} class="search" onKeyDown={onKeyDown}>
        <div class="column">
          <div class="search-box">
            <SearchField
              label={t(session ? "search.inSession" : "search.open")}
              value={text}
              set={(text) => change({ text })}
            />
            <button
              type="button"
              class="button"
              aria-expanded={showsFilters}
              onClick={() => setShowsFilters(!showsFilters)}
            >
              <Icon name="settings" />
              {t("search.filters")}
            </button>
          </div>
          {showsFilters && <Filters place={place} change={change} />}
          {session && (
            <p class="footnote">
              {t("search.oneSession")}{" "}
              <button type="button" class="text-button" onClick={() => change({ session: "" })}>
                {t("search.everywhere")}
              </button>
            </p>
          )}
          <ErrorText error={error} />
          {results && <Gaps {...results} />}
          <ol class="search-hits" aria-label={t("search.hits")} aria-busy={!fresh}>
            {results?.hits.map((hit) => (
              <li key={`${hit.session} ${hit.item}`}>
                <HitLink hit={hit} />
              </li>
            ))}
          </ol>
          <p class="search-empty muted" role="status">
            {!text.trim()
              ? t("search.help")
              : !error && !results?.hits.length && t(fresh ? "search.nothing" : "app.loading")}
          </p>
          {results?.next && (
            <button type="button" class="button quiet" onClick={more}>
              {t("search.more")}
            </button>
          )}
        </div>
      </div>
    </Pane>
  );
}

function dayStart(day: string | undefined, later = 0): number | undefined {
  const date = new Date(`${day}T00:00`);
  return day ? Math.max(0, date.setDate(date.getDate() + later)) : undefined;
}

function Filters({ place, change }: { place: Place; change(part: Place): void }) {
  const choice = (name: "host" | "harness" | "kind", options: [string, string][]) => (
    <Select
      label={t(`search.filter.${name}`)}
      value={place[name] ?? ""}
      set={(value) => change({ [name]: value })}
      options={[["", t(`search.any.${name}`)], ...options]}
    />
  );
  const field = (name: "folder" | "since" | "until", type: "text" | "date") => (
    <label class="footnote" data-field={name}>
      {t(`search.filter.${name}`)}
      <input
        class="input"
        type={type as "text"}
        defaultValue={place[name]}
        autocapitalize="off"
        spellcheck={false}
        onChange={(event) => change({ [name]: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <div class="search-filters">
      {choice(
        "host",
        hosts.value.map(({ name }) => [name, name]),
      )}
      {choice(
        "harness",
        knownHarnesses().map(({ id, name }) => [id, name]),
      )}
      {choice(
        "kind",
        KINDS.map((kind) => [kind, t(`search.kind.${kind}`)]),
      )}
      {field("folder", "text")}
      {field("since", "date")}
      {field("until", "date")}
    </div>
  );
}

/** Why hits may be missing. */
function Gaps({ no_answer: silent, indexing }: SearchResults) {
  return (
    <>
      {silent.length > 0 && (
        <Callout
          level="warning"
          text={t("search.silent", { hosts: silent.map(({ host }) => host).join(", ") })}
          hint={silent[0]?.reason}
        />
      )}
      {indexing.map(({ host, done, total, problem }) =>
        problem ? (
          <Callout key={host} level="warning" text={t("search.incomplete", { host })} hint={problem} />
        ) : (
          <label key={host} class="search-progress footnote">
            {done < total ? t("search.indexing", { host, done, total }) : t("search.updating", { host })}
            <progress value={done} max={total || 1} />
          </label>
        ),
      )}
    </>
  );
}

function HitLink({ hit }: { hit: Hit }) {
  const { session, item, snippet } = hit;
  const pieces = useMemo(() => {
    const [characters, cuts] = [[...snippet], [0, ...hit.marks.flat()]];
    return cuts.map((start, index) => characters.slice(start, cuts[index + 1]).join(""));
  }, [hit]);
  const marks = [...new Set(pieces.filter((_, index) => index % 2))].join("\n");
  const facts = [t(`search.kind.${hit.kind}`), harnessName(hit), shortPath(hit.host, hit.cwd), hit.host];
  return (
    <Link class="search-hit" to={item === null ? paths.session(session) : paneUrl("hit", { session, item, marks })}>
      <span class="search-heading">
        <strong class="ellipsis">{hit.title || t("list.untitled")}</strong>
        <time class="footnote">{dateAndTime(hit.time)}</time>
      </span>
      <span class="search-snippet">
        {pieces.map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece))}
      </span>
      <span class="footnote ellipsis">{facts.join(" · ")}</span>
    </Link>
  );
}
