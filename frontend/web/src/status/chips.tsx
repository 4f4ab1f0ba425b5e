import { useState } from "preact/hooks";
import { showAgentSettings } from "../agent-settings";
import { showContext } from "../context";
import { t } from "../i18n";
import { compact, dollars, percent } from "../i18n/format";
import { QuotaChip } from "../quota/QuotaChip";
import { Dialog, DialogActions } from "../ui/Dialog";
import { StateDot } from "../ui/StateDot";
import { Health } from "./Health";
import { type ChipProps, statusChips } from "./StatusBar";
import { stateName } from "./stateName";

function State({ session }: ChipProps) {
  const { state, failure } = session;
  return (
    <>
      <StateDot state={state} />
      <output title={failure?.text}>{stateName(session)}</output>
    </>
  );
}

function Model({ session: { id, agent, requested_model: model } }: ChipProps) {
  const name = agent.model ?? (model && t("status.requested", { model }));
  if (!name) return null;
  return (
    <button
      type="button"
      class="text-button ellipsis"
      title={t("agentSettings.title")}
      aria-haspopup="dialog"
      onClick={() => showAgentSettings(id)}
    >
      {[name, agent.effort].filter(Boolean).join(" · ")}
    </button>
  );
}

function RestartPending({ session: { id, needs_restart } }: ChipProps) {
  if (!needs_restart) return null;
  return (
    <button type="button" class="text-button" aria-haspopup="dialog" onClick={() => showAgentSettings(id)}>
      {t("agentSettings.restartPending")}
    </button>
  );
}

function Context({ session }: ChipProps) {
  const { context_used: used, context_size: size } = session.agent;
  if (used === null) return null;
  return (
    <>
      {size ? <meter value={used} max={size} high={0.8 * size} optimum={0} aria-label={t("chat.contextUsed")} /> : null}
      <button
        type="button"
        class="text-button"
        title={size ? t("status.contextOf", { used: compact(used), size: compact(size) }) : undefined}
        aria-haspopup="dialog"
        onClick={() => showContext(session.id)}
      >
        {size
          ? t("status.context", { used: percent(used / size) })
          : t("status.contextTokens", { used: compact(used) })}
      </button>
    </>
  );
}

function Cost({ session: { agent } }: ChipProps) {
  return agent.cost_usd === null ? null : <span>{dollars(agent.cost_usd)}</span>;
}

function UnknownRecords({ session }: ChipProps) {
  const [open, setOpen] = useState(false);
  const counts = Object.entries(session.unknown_records);
  if (counts.length === 0) return null;
  const title = t("status.unknown", { count: counts.reduce((sum, [, count]) => sum + count, 0) });
  return (
    <>
      <button type="button" class="text-button" onClick={() => setOpen(true)}>
        {title}
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <p class="muted">{t("status.unknownHelp")}</p>
          <ul class="counts">
            {counts.map(([name, count]) => (
              <li key={name}>
                <code>{name}</code> {count}
              </li>
            ))}
          </ul>
          <DialogActions close={t("app.done")} />
        </Dialog>
      )}
    </>
  );
}

statusChips.register("state", State);
statusChips.register("model", Model);
statusChips.register("restart", RestartPending);
statusChips.register("context", Context);
statusChips.register("quota", QuotaChip);
statusChips.register("cost", Cost);
statusChips.register("health", Health);
statusChips.register("unknown-records", UnknownRecords);
