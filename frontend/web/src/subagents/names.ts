import type { Session } from "../api/types";
import { t } from "../i18n";
import { harnessName } from "../state/harnesses";

type Child = Pick<Session, "harness" | "host">;

export function childName(child: Child): string {
  return t("subagent.on", { harness: harnessName(child), host: child.host });
}

export function askerName(title: string, child: Child): string {
  return `${title} · ${childName(child)}`;
}
