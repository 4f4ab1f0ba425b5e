import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Balance, Budget } from "../api/types";
import { t } from "../i18n";
import { compact, dollars, percent } from "../i18n/format";
import { usePolled } from "../state/polling";
import { ErrorText } from "../ui/action";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { showOverlay } from "../ui/overlays";
import { BudgetForm, nameOf } from "./BudgetForm";
import "./budgets.css";

const REFRESH_MS = 3_000;

/** A section of the Usage view. */
export function Budgets({ session }: { session?: string }) {
  return (
    <section class="budgets" aria-label={t("budget.title")}>
      <h2>{t("budget.title")}</h2>
      <Balances session={session} />
    </section>
  );
}

export function BudgetsDialog({ session, onClose }: { session: string; onClose(): void }) {
  return (
    <Dialog title={t("budget.title")} onClose={onClose}>
      <div class="budgets">
        <Balances session={session} />
      </div>
      <DialogActions close={t("app.close")} />
    </Dialog>
  );
}

function load(session?: string) {
  if (!session) return reply(api.GET("/api/v1/budgets"));
  return reply(api.GET("/api/v1/sessions/{session}/budgets", { params: ofSession(session) }));
}

function Balances({ session }: { session?: string }) {
  const [changes, setChanges] = useState(0);
  const { value, error } = usePolled(() => load(session), REFRESH_MS, [session, changes]);
  const edit = (budget?: Budget) =>
    showOverlay((close) => (
      <BudgetForm budget={budget} session={session} onChange={() => setChanges((count) => count + 1)} onClose={close} />
    ));
  return (
    <>
      <ErrorText error={error} />
      {value?.length === 0 && <p class="muted">{t("budget.none")}</p>}
      <ul>
        {value?.map((balance) => (
          <Row key={`${balance.budget.scope}:${balance.budget.target}`} {...balance} edit={edit} />
        ))}
      </ul>
      <button type="button" class="button" aria-haspopup="dialog" onClick={() => edit()}>
        <Icon name="plus" />
        {t("budget.add")}
      </button>
    </>
  );
}

function Row({ budget, spent, share, level, edit }: Balance & { edit(budget: Budget): void }) {
  const name = nameOf(budget);
  return (
    <li data-level={level}>
      <strong>{name}</strong>
      <button
        type="button"
        class="button quiet icon-button"
        aria-label={t("budget.edit", { name })}
        onClick={() => edit(budget)}
      >
        <Icon name="edit" />
      </button>
      {spent && <progress value={share} aria-label={name} />}
      <p>
        {level !== "within" && <b>{t(`budget.level.${level}`)} · </b>}
        {figures(budget, spent).join(" · ")}
        {spent && ` · ${percent(Math.floor(share * 100) / 100)}`}
      </p>
      {budget.usd && spent?.unpriced ? (
        <p class="budget-gap">{t("budget.unpriced", { tokens: compact(spent.unpriced) })}</p>
      ) : null}
      {budget.zone && <p class="muted">{t("budget.renews", { zone: budget.zone })}</p>}
    </li>
  );
}

function figures({ tokens, usd }: Budget, spent: Balance["spent"]) {
  const both = spent
    ? [
        tokens && t("budget.tokensOf", { used: compact(spent.tokens), limit: compact(tokens) }),
        usd && t("budget.usdOf", { used: dollars(spent.usd), limit: dollars(usd) }),
      ]
    : [tokens && t("budget.tokensEach", { limit: compact(tokens) }), usd && dollars(usd)];
  return both.filter(Boolean);
}
