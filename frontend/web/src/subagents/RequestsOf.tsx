import type { Session } from "../api/types";
import { RequestCard } from "../requests/RequestCard";
import { useConversation } from "../state/live";
import { openRequests } from "../state/timeline";
import { askerName } from "./names";

/** They come from the child's own stream, so they show however far back its card is. */
export function RequestsOf({ child }: { child: Session }) {
  const timeline = useConversation(child.id).timeline.value;
  return (
    <>
      {(timeline ? openRequests(timeline) : []).map((request) => (
        <RequestCard key={request.id} request={request} session={child.id} child={askerName(child.title, child)} />
      ))}
    </>
  );
}
