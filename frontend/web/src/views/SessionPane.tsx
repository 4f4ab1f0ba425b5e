import { sessionsKnown, useListing } from "../state/live";
import { useSeen } from "../state/marks";
import { matching, sessionBodies } from "../workspace/slots";
import { SessionView } from "./SessionView";

export function SessionPane({ session: id }: { session: string }) {
  const { listed, left } = useListing(id);
  useSeen(listed); // Only a pane that is shown is mounted.
  if (!sessionsKnown.value) return null;
  const session = listed ?? left;
  const Body = session && matching(sessionBodies, { session })[0]?.[1].component;
  // The chat is also what explains a session that the list does not have.
  return session && Body ? <Body session={session} /> : <SessionView id={id} />;
}
