import { useId, useMemo, useState } from "preact/hooks";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { stay } from "../router";
import { useHarnesses } from "../state/harnesses";
import { hosts } from "../state/hosts";
import { ErrorText } from "../ui/action";
import { Select } from "../ui/Select";
import { paneUrl } from "../workspace/panes";
import type { Filters } from "./Feed";

const SUGGESTED = 200;

/** The filters are the pane's query. It suggests the folders of the `rows` that have been read. */
export function FilterBar({ filters, rows }: { filters: Filters; rows?: readonly Session[] }) {
  const list = useId();
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const { harnesses = [] } = useHarnesses();
  const folders = useMemo(() => [...new Set(rows?.map(({ cwd }) => cwd))], [rows]);
  const set = (name: keyof Filters) => (value: string) =>
    stay(paneUrl("history", { ...filters, [name]: value || undefined }));

  function setProject(text: string) {
    const folder = /^(\/|$)/.test(text) ? text : folders.find((path) => path.endsWith(text.replace(/^(~\/)?/, "/")));
    setError(folder === undefined ? t("stored.wholePath") : undefined);
    if (folder === undefined) return;
    setTyped(undefined);
    set("cwd")(folder);
  }

  return (
    <div class="history-filters">
      {(hosts.value.length > 1 || filters.host) && (
        <Select
          label={t("new.host")}
          value={filters.host ?? ""}
          set={set("host")}
          options={[["", t("stored.anyHost")], ...hosts.value.map(({ name }) => [name, name] as const)]}
        />
      )}
      <Select
        label={t("new.agent")}
        value={filters.harness ?? ""}
        set={set("harness")}
        options={[
          ["", t("stored.anyAgent")],
          ...harnesses.filter(({ modes }) => modes.includes("chat")).map(({ id, name }) => [id, name] as const),
        ]}
      />
      <input
        type="search"
        class="input"
        list={list}
        value={typed ?? filters.cwd ?? ""}
        aria-label={t("stored.project")}
        placeholder={t("stored.project")}
        autocapitalize="off"
        spellcheck={false}
        onInput={({ currentTarget: { value } }) => (value ? setTyped(value) : setProject(""))}
        onChange={({ currentTarget: { value } }) => setProject(value.trim())}
      />
      <datalist id={list}>
        {folders.slice(0, SUGGESTED).map((folder) => (
          <option key={folder} value={folder} />
        ))}
      </datalist>
      <ErrorText error={error} />
    </div>
  );
}
