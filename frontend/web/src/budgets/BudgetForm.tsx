import { useId, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Budget } from "../api/types";
import { t } from "../i18n";
import { projectOf } from "../sidebar/rows";
import { findSession } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Select } from "../ui/Select";

const KINDS = ["session", "each", "project", "day"] as const;
type Kind = (typeof KINDS)[number];

function kindOf({ scope, target }: Budget): Kind {
  return scope === "session" && !target ? "each" : scope;
}

export function nameOf(budget: Budget): string {
  const { scope, target } = budget;
  if (!target) return t(`budget.kind.${kindOf(budget)}`);
  return (scope === "session" && findSession(target)?.title) || target;
}

interface Props {
  budget?: Budget;
  session?: string;
  onChange(): void;
  onClose(): void;
}

export function BudgetForm({ budget, session, onChange, onClose }: Props) {
  const [kind, setKind] = useState<Kind>(budget ? kindOf(budget) : session ? "session" : "day");
  const [renews, setRenews] = useState(Boolean(budget?.zone));
  const action = useAction();
  const form = useId();
  const known = session ? findSession(session) : undefined;
  const daily = kind === "day" || renews;

  const change = (request: () => Promise<unknown>) =>
    action.run(async () => {
      await request();
      onChange();
      onClose();
    });

  async function save(fields: FormData) {
    const number = (name: string) => Number(fields.get(name)) || null;
    const targets = { session, project: String(fields.get("folder")), each: "", day: "" };
    const body = {
      scope: kind === "each" ? "session" : kind,
      target: budget?.target ?? targets[kind] ?? "",
      tokens: number("tokens"),
      usd: number("usd"),
      warn_percent: Number(fields.get("warn")),
      zone: daily ? String(fields.get("zone")) : null,
    } as const;
    if (!body.tokens && !body.usd) throw new Error(t("budget.needsLimit"));
    await reply(api.PUT("/api/v1/budgets", { body }));
  }

  const remove = ({ scope, target }: Budget) =>
    change(() => reply(api.DELETE("/api/v1/budgets", { params: { query: { scope, target } } })));

  return (
    <Dialog title={budget ? nameOf(budget) : t("budget.add")} onClose={onClose}>
      <form
        id={form}
        class="budget-form"
        onSubmit={(event) => {
          event.preventDefault();
          const fields = new FormData(event.currentTarget);
          void change(() => save(fields));
        }}
      >
        {!budget && (
          <Select
            label={t("budget.for")}
            value={kind}
            set={setKind}
            options={KINDS.filter((each) => session || each !== "session").map((each) => [
              each,
              t(`budget.kind.${each}`),
            ])}
          />
        )}
        {!budget && kind === "project" && <Field name="folder" initial={known && projectOf(known)} required />}
        <div>
          <Field name="tokens" initial={budget?.tokens} min={1} />
          <Field name="usd" initial={budget?.usd} min={0.0001} step="any" />
          <Field name="warn" initial={budget?.warn_percent ?? 80} min={1} max={100} required />
        </div>
        {kind !== "day" && (
          <label class="budget-daily">
            <input type="checkbox" checked={renews} onChange={(event) => setRenews(event.currentTarget.checked)} />
            {t("budget.daily")}
          </label>
        )}
        {daily && (
          <Field name="zone" initial={budget?.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone} required />
        )}
      </form>
      <p class="footnote">{t("budget.help")}</p>
      <ErrorText error={action.error} />
      <DialogActions close={t("app.cancel")}>
        {budget && (
          <button type="button" class="button" disabled={action.busy} onClick={() => remove(budget)}>
            {t("budget.remove")}
          </button>
        )}
        <button type="submit" form={form} class="button primary" disabled={action.busy}>
          {t("budget.save")}
        </button>
      </DialogActions>
    </Dialog>
  );
}

interface FieldProps {
  name: "folder" | "tokens" | "usd" | "warn" | "zone";
  initial?: string | number | null;
  min?: number;
  max?: number;
  step?: string;
  required?: boolean;
}

function Field({ name, initial, ...limits }: FieldProps) {
  const id = useId();
  const input = { id, class: "input", name, defaultValue: initial ?? "", ...limits };
  return (
    <label class="field" for={id}>
      <span class="field-label">{t(`budget.${name}`)}</span>
      {limits.min ? <input type="number" {...input} /> : <input {...input} />}
    </label>
  );
}
