import { useEffect, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { ItemOf } from "../api/types";
import { t } from "../i18n";
import { connection, useListing } from "../state/live";

/** The time left of a sleep under way, or until a wake-up that the agent has scheduled and not cancelled. */
export function Countdown({ call: { wakes_at: end, status }, session }: { call: ItemOf<"tool">; session: string }) {
  if (!end) return null;
  return status === "open" ? <Ticking end={end} session={session} /> : <WakeUp end={end} session={session} />;
}

interface Props {
  end: number;
  session: string;
}

function WakeUp(props: Props) {
  return useListing(props.session).listed?.agent.wakes_at === props.end ? <Ticking {...props} /> : null;
}

export function Ticking({ end, session }: Props) {
  const lead = useHostLead(session);
  const [, tick] = useState(0);
  const left = lead === undefined ? 0 : end - Date.now() - lead;
  useEffect(() => {
    if (left <= 0) return;
    const timer = setTimeout(() => tick((ticks) => ticks + 1), (left % 1_000) + 1);
    return () => clearTimeout(timer);
  });
  return left > 0 ? (
    <span class="outcome" role="timer">
      {t("tool.left", { time: clockFace(Math.ceil(left / 1_000)) })}
    </span>
  ) : null;
}

/** How far the clock of the session's host is ahead of the browser's. */
function useHostLead(session: string): number | undefined {
  const [lead, setLead] = useState<number>();
  const online = connection.value === "online";
  useEffect(() => {
    if (!online) return;
    const asked = Date.now();
    reply(api.GET("/api/v1/sessions/{session}/clock", { params: ofSession(session) })).then(
      ({ now }) => setLead(now - (asked + Date.now()) / 2),
      (error) => console.warn("There is no countdown without the host's time:", error),
    );
  }, [session, online]);
  return lead;
}

function clockFace(seconds: number): string {
  const parts = [Math.floor(seconds / 3_600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts
    .slice(parts[0] ? 0 : 1)
    .map((part, index) => `${part}`.padStart(index ? 2 : 1, "0"))
    .join(":");
}
