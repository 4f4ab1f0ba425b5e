import type { Host, Session } from "../api/types";

/** Always goes with the state's name, since colour alone does not reach everyone. */
export function StateDot({ state }: { state: (Session | Host)["state"] }) {
  return <span class="dot" data-state={state} />;
}
