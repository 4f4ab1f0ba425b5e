/** Filters and orders the supervision tree. */
import type { ActorReport, HostActors } from "../api/types";

const SEVERITY = { stuck: 4, parked: 3, restarting: 2, backed_up: 1 };

/** What each order puts first is what weighs the most. */
export const ORDERS = {
  trouble: ({ trouble }) => (trouble ? SEVERITY[trouble] : 0),
  mailbox: ({ mailbox }) => mailbox,
  oldest: ({ oldest_ms }) => oldest_ms,
  rate: ({ rate }) => rate,
  p99: ({ p99_ms }) => p99_ms ?? 0,
  inHand: ({ in_hand_ms }) => in_hand_ms ?? 0,
  restarts: ({ restarts }) => restarts,
} satisfies Record<string, (actor: ActorReport) => number>;

export type Order = keyof typeof ORDERS;

/** The hosts that have a wanted actor, each placed by its first. Ties keep their order, so rows do not jump. */
export function arranged(tree: readonly HostActors[], wanted: (actor: ActorReport) => boolean, order: Order) {
  const weight = (actor?: ActorReport) => (actor ? ORDERS[order](actor) : 0);
  return tree
    .map(({ host, actors }) => ({ host, actors: actors.filter(wanted).sort((a, b) => weight(b) - weight(a)) }))
    .filter(({ actors }) => actors.length > 0)
    .sort((a, b) => weight(b.actors[0]) - weight(a.actors[0]));
}
