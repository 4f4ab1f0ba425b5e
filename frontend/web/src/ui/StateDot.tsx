import type { Session } from "../api/types";

/** Always goes with the state's name, since colour alone does not reach everyone. */
export function StateDot({ state }: { state: Session["state"] }) {
  return <span class="dot" data-state={state} />;
}
