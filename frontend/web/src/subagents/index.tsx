import type { Session } from "../api/types";
import { registerItem } from "../chat/renderers";
import { t } from "../i18n";
import { findSession, sessions } from "../state/live";
import { late } from "../ui/late";
import { registerPane } from "../workspace/panes";

export const NativeCard = late(async () => (await import("./NativeCard")).NativeCard);
export const ParentLink = late(async () => (await import("./ParentLink")).ParentLink);
const RequestsOf = late(async () => (await import("./RequestsOf")).RequestsOf);

/** The open requests of the sessions that work for one, at any depth. */
export function ChildRequests({ parent }: { parent: string }) {
  const asking = sessions.value?.filter(
    (each) => each.requests.length && each.state !== "stale" && worksFor(each, parent),
  );
  return (
    <>
      {asking?.map((child) => (
        <RequestsOf key={child.id} child={child} />
      ))}
    </>
  );
}

function worksFor({ run }: Session, ancestor: string): boolean {
  const parent = findSession(run?.parent ?? undefined);
  return (
    run?.parent === ancestor ||
    (!!run && !!parent && (parent.run?.depth ?? 0) < run.depth && worksFor(parent, ancestor))
  );
}

registerItem(
  "run",
  late(async () => (await import("./RunCard")).RunItem),
);
registerPane("subagent", {
  path: "sessions/:session/subagents/:call",
  title: () => t("chat.subAgent"),
  icon: "agent",
  component: late(async () => (await import("./SubAgentPane")).SubAgentPane),
});
