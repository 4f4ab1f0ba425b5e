import { useState } from "preact/hooks";
import type { Host } from "../api/types";
import { t } from "../i18n";
import { duration, gibibytes, lastSeen, milliseconds, tenths } from "../i18n/format";
import { now } from "../state/clock";
import { Icon } from "../ui/Icon";
import { StateDot } from "../ui/StateDot";
import { HostDetails } from "./HostDetails";
import { upgradeFor } from "./Upgrade";

export const FIGURES = ["sessions", "roundTrip", "load", "memory", "version"] as const;
const LARGE_SKEW_MS = 5_000;

/** A host's figures, which open to its details. */
export function HostRow({ host }: { host: Host }) {
  const [open, setOpen] = useState(false);
  const figures = figuresOf(host);
  return (
    <details class="host" data-host={host.name} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="host-line">
        <span class="host-heading">
          <Icon name="chevron" />
          <span class="host-name">
            <strong>{host.name}</strong>
            {host.labels.map((label) => (
              <span key={label} class="tag">
                {label}
              </span>
            ))}
          </span>
          <span class="host-state footnote">
            <StateDot state={host.state} />
            {standing(host)}
          </span>
        </span>
        {FIGURES.map((figure) => (
          <span key={figure} class="figure" data-figure={figure} data-unknown={!figures[figure] || undefined}>
            <span class="figure-name footnote">{t(`figure.${figure}`)}</span>
            {figures[figure] ?? "–"}
          </span>
        ))}
        {warnings(host).map((warning, index) => (
          <span key={index} class="host-warning">
            {warning}
          </span>
        ))}
      </summary>
      {open && <HostDetails host={host} />}
    </details>
  );
}

function standing(host: Host): string {
  const { state, local, draining, last_seen } = host;
  const parts = [
    t(`host.${state}`),
    local && t("host.local"),
    state === "unreachable" && lastSeen(last_seen, now.value),
    draining && state !== "draining" && t("obstacle.draining"),
    upgradeFor(host) && t("host.upgradable"),
  ];
  return parts.filter(Boolean).join(" · ");
}

function figuresOf({ sessions, running, round_trip_ms, vitals, version }: Host) {
  return {
    sessions: running ? t("host.running", { sessions, running }) : tenths(sessions),
    roundTrip: round_trip_ms === null ? null : milliseconds(round_trip_ms),
    load: vitals && t("host.load", { load: tenths(vitals.load), count: vitals.cpus }),
    memory: vitals && t("host.memory", { free: gibibytes(vitals.memory_free_mb), all: gibibytes(vitals.memory_mb) }),
    version,
  };
}

/** The problem of an unreachable host says no more than its state and when it was seen. */
function warnings({ state, problem, clock_ahead_ms }: Host): string[] {
  const ahead = clock_ahead_ms ?? 0;
  const skew = t(ahead > 0 ? "host.clockAhead" : "host.clockBehind", { duration: duration(Math.abs(ahead)) });
  return [
    ...(problem && state !== "unreachable" ? [problem] : []),
    ...(Math.abs(ahead) >= LARGE_SKEW_MS ? [skew] : []),
  ];
}
