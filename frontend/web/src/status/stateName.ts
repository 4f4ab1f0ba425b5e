import type { Session } from "../api/types";
import { t } from "../i18n";

export function stateName({ state, external, quota_wait, failure }: Session): string {
  if (quota_wait && state === "running") return t("quota.waiting");
  if (state === "failed" && failure?.code === "budget_spent") return t("budget.paused");
  return t(external && state !== "stale" ? "state.external" : `state.${state}`);
}
