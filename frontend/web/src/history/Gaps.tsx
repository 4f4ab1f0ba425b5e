import type { Flaw, Gap } from "../api/types";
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

/** What the stores hold that cannot be shown. It may stay for good, so it is folded. */
export function Flaws({ flaws }: { flaws: readonly Flaw[] }) {
  if (flaws.length === 0) return null;
  return (
    <details class="history-flaws muted">
      <summary>{t("stored.flaws")}</summary>
      <div class="history-gaps">
        {flaws.map((flaw) => (
          <Callout
            key={`${flaw.host} ${flaw.harness} ${flaw.code}`}
            level="info"
            text={t(`stored.flaw.${flaw.code}`, { store: nameOf(flaw), count: flaw.count })}
            hint={flaw.names.join("\n")}
          />
        ))}
      </div>
    </details>
  );
}

function nameOf({ host, harness }: Gap | Flaw): string {
  return harness ? t("stored.store", { agent: harnessName({ harness }), host }) : host;
}
