import type { Session } from "../api/types";
import { t } from "../i18n";

export function stateName({ state, external }: Session): string {
  return t(external && state !== "stale" ? "state.external" : `state.${state}`);
}
