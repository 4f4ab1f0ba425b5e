import type { Gap } from "../api/types";
import { t } from "../i18n";
import { harnessName } from "../state/harnesses";
import { Callout } from "../ui/Callout";

const NAMED = 4;

/** Says whose conversations the list may lack, and why. */
export function Gaps({ gaps }: { gaps: readonly Gap[] }) {
  return (
    <div class="history-gaps" role="status">
      {(["unreadable", "no_answer", "scanning"] as const).map((code) => {
        const found = gaps.filter((gap) => gap.code === code);
        if (found.length === 0) return null;
        const named = found.slice(0, NAMED);
        const rest = found.length > NAMED ? [t("stored.others", { count: found.length - NAMED })] : [];
        return (
          <Callout
            key={code}
            level={code === "scanning" ? "info" : "warning"}
            text={t(`stored.gap.${code}`, { stores: [...named.map(nameOf), ...rest].join(", ") })}
            hint={code === "unreadable" ? named.map(({ reason }) => reason).join("\n") : undefined}
          />
        );
      })}
    </div>
  );
}

function nameOf({ host, harness }: Gap): string {
  return harness ? t("stored.store", { agent: harnessName({ harness }), host }) : host;
}
