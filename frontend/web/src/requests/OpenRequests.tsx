import { useConversation } from "../state/live";
import { openRequests } from "../state/timeline";
import { RequestCard } from "./RequestCard";

/** For a view that shows no chat. */
export function OpenRequests({ session }: { session: string }) {
  const timeline = useConversation(session).timeline.value;
  return (
    <div class="dock column">
      <div class="requests">
        {timeline &&
          openRequests(timeline).map((request) => <RequestCard key={request.id} request={request} session={session} />)}
      </div>
    </div>
  );
}
