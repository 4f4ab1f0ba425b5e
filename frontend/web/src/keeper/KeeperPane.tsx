import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { harnessName } from "../state/harnesses";
import { useListing } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Pane } from "../views/Pane";
import { type Keeper, switchKeeper, useKeeper, useLoaded } from "./api";
import { Conversation } from "./Conversation";
import "./keeper.css";

export function KeeperPane({ session: id }: { session: string }) {
  const described = useLoaded(() => reply(api.GET("/api/v1/sessions/{session}", { params: ofSession(id) })), [id]);
  const session = useListing(id).listed ?? described.value; // A stored conversation may be in no list.
  return (
    <Pane title={t("keeper.pane")} subtitle={session?.title}>
      <div class="sections keeper">
        <div class="column">{session ? <Contents session={session} /> : <ErrorText error={described.error} />}</div>
      </div>
    </Pane>
  );
}

function Contents({ session }: { session: Session }) {
  const [answers, setAnswers] = useState(0);
  const { value: keeper, error } = useKeeper(session.host, answers);
  const service = keeper?.services.find(({ harness }) => harness === session.harness);
  if (!keeper) return <ErrorText error={error} />;
  if (!service) return <p class="muted">{t("keeper.noService", { name: harnessName(session) })}</p>;
  if (keeper.switch !== "on")
    return <Consent keeper={keeper} service={service} answered={() => setAnswers(answers + 1)} />;
  if (service.state === "parked") {
    return <Callout level="error" text={`${t("keeper.parked")} ${service.reason}`} hint={t("keeper.parkedHelp")} />;
  }
  return (
    <Conversation session={session} terminals={service.terminals.filter(({ folder }) => folder === session.cwd)} />
  );
}

function Consent(props: { keeper: Keeper; service: Keeper["services"][number]; answered(): void }) {
  const { host, switch: position } = props.keeper;
  const { name, memory_mb: memory } = props.service;
  const action = useAction();
  const answer = (on: boolean) => action.run(() => switchKeeper(host, on).then(props.answered));
  if (position === "forced_off") return <Callout level="info" text={t("keeper.forcedOff", { host })} />;
  return (
    <section>
      <h2>{t(position === "off" ? "keeper.isOff" : "keeper.ask", { name, host })}</h2>
      <p class="muted">{t("keeper.cost", { memory })}</p>
      <div class="button-row">
        <button type="button" class="button primary" disabled={action.busy} onClick={() => answer(true)}>
          {t("keeper.allow")}
        </button>
        {position === "unasked" && (
          <button type="button" class="button" disabled={action.busy} onClick={() => answer(false)}>
            {t("keeper.decline")}
          </button>
        )}
      </div>
      <ErrorText error={action.error} />
    </section>
  );
}
