import { useState } from "preact/hooks";
import { t } from "../i18n";
import { ErrorText } from "../ui/action";
import { Callout } from "../ui/Callout";

export function Switch({ label, value, set }: { label: string; value: boolean; set(value: boolean): void }) {
  return (
    <label class="ops-switch">
      <input type="checkbox" checked={value} onChange={(event) => set(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** Why there is no fresh answer. */
export function Progress({ value, error }: { value?: unknown; error?: string }) {
  return error || value ? <ErrorText error={error} /> : <p class="ops-empty muted">{t("app.loading")}</p>;
}

/** A stack or a traceback, whole: its last lines matter most. */
export function Stack({ text }: { text: string }) {
  return <pre class="ops-stack">{text.trimEnd()}</pre>;
}

/** The first of `all`, and a button for more of them. */
export function usePaged<Item>(all: readonly Item[], size: number) {
  const [limit, setLimit] = useState(size);
  const more = all.length > limit && (
    <button type="button" class="button quiet" onClick={() => setLimit(limit * 2)}>
      {t("fleet.more", { count: all.length - limit })}
    </button>
  );
  return [all.slice(0, limit), more] as const;
}

export function Unanswered({ hosts }: { hosts: readonly { host: string; problem: string | null }[] }) {
  const silent = hosts.filter(({ problem }) => problem);
  if (silent.length === 0) return null;
  const text = t("ops.unanswered", { hosts: silent.map(({ host }) => host).join(", ") });
  return (
    <Callout
      level="warning"
      text={text}
      hint={[...new Set(silent.map(({ problem }) => problem))].slice(0, 3).join("\n")}
    />
  );
}
