import type { Session } from "../api/types";
import { t } from "../i18n";

export function stateName({ state, external, quota_wait }: Session): string {
  if (quota_wait && state === "running") return t("quota.waiting");
  return t(external && state !== "stale" ? "state.external" : `state.${state}`);
}
