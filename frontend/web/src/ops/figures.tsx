import type { ActorReport } from "../api/types";
import { t } from "../i18n";
import { duration, milliseconds, tenths } from "../i18n/format";
import type { Column } from "./Table";

export function span(ms: number): string {
  return ms < 1_000 ? milliseconds(ms) : duration(ms);
}

export function standing({ trouble, state }: ActorReport): string {
  return t(`ops.state.${trouble ?? state}`);
}

export function levelOf({ trouble }: ActorReport) {
  if (trouble) return trouble === "stuck" || trouble === "parked" ? "error" : "warning";
}

export function actorFigures(): Column<ActorReport>[] {
  const number = (title: string, cell: Column<ActorReport>["cell"]) => ({ title, cell, look: "number" as const });
  return [
    { title: t("ops.kind"), cell: ({ kind }) => kind },
    { title: t("ops.state"), cell: (actor) => (actor.trouble ? <strong>{standing(actor)}</strong> : standing(actor)) },
    number(t("ops.mailbox"), ({ mailbox, capacity }) => `${tenths(mailbox)} / ${tenths(capacity)}`),
    number(t("ops.oldest"), ({ mailbox, oldest_ms }) => mailbox > 0 && span(oldest_ms)),
    number(t("ops.rate"), ({ rate }) => rate > 0 && t("ops.perSecond", { rate: tenths(Math.max(rate, 0.1)) })),
    number("p50", ({ p50_ms }) => p50_ms !== null && span(p50_ms)),
    number("p99", ({ p99_ms }) => p99_ms !== null && span(p99_ms)),
    { title: t("ops.inHand"), cell: ({ in_hand, in_hand_ms }) => in_hand && `${in_hand} · ${span(in_hand_ms ?? 0)}` },
    number(t("ops.restarts"), ({ restarts }) => restarts > 0 && tenths(restarts)),
  ];
}
