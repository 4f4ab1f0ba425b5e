import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import { RetryId } from "../api/ids";
import type { Harness, Session } from "../api/types";
import { t } from "../i18n";
import { open, paths } from "../router";
import { projectOf } from "../sidebar/rows";
import { useHarnesses } from "../state/harnesses";
import { hosts, shortPath } from "../state/hosts";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Dialog, DialogActions } from "../ui/Dialog";
import { FolderField } from "../views/FolderField";
import { AUTOMATIC, HostField } from "../views/HostField";

export function HandoffDialog({ session, onClose }: { session: Session; onClose(): void }) {
  const [host, setHost] = useState(session.host);
  const moves = host !== session.host;
  const lender = host === AUTOMATIC ? session.host : host;
  const usual = moves || session.worktree?.removed ? projectOf(session) : session.cwd;
  const [cwd = shortPath(session.host, usual), setCwd] = useState<string>();
  const [picked, setPicked] = useState<string>();
  const [prompt, setPrompt] = useState("");
  const [id] = useState(() => new RetryId());
  const { harnesses = [], error } = useHarnesses(lender);
  const offered = harnesses.filter(({ installed, modes }) => installed && modes.includes("chat"));
  const harness =
    offered.find(({ id }) => id === picked) ?? offered.find(({ id }) => id !== session.harness) ?? offered[0];
  const action = useAction();

  async function start({ id: agent }: Harness) {
    const body = {
      harness: agent,
      host,
      cwd,
      prompt,
      title: null,
      account: null,
      id: id.for(agent, host, cwd, prompt),
    };
    const made = await reply(api.POST("/api/v1/sessions/{session}/handoff", { params: ofSession(session.id), body }));
    onClose();
    open(paths.session(made.id));
  }

  return (
    <Dialog title={t("handoff.start")} onClose={onClose}>
      <p class="muted">{t("handoff.help")}</p>
      {hosts.value.length > 1 && <HostField value={host} onChange={setHost} />}
      {moves && <Callout level="warning" text={t("handoff.noFiles", { host: session.host })} />}
      <label class="field">
        <span class="field-label">{t("new.agent")}</span>
        <select class="input" value={harness?.id} onChange={(event) => setPicked(event.currentTarget.value)}>
          {offered.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <FolderField host={lender} value={cwd} recent={[]} onChange={setCwd} />
      <label class="field">
        <span class="field-label">
          {t("new.prompt")} <span class="muted">{t("new.optional")}</span>
        </span>
        <textarea
          class="input"
          rows={2}
          value={prompt}
          placeholder={t("handoff.placeholder")}
          onInput={(event) => setPrompt(event.currentTarget.value)}
        />
      </label>
      <ErrorText error={action.error ?? error} reveal />
      <DialogActions close={t("app.cancel")}>
        <button
          type="button"
          class="button primary"
          disabled={!harness || action.busy}
          onClick={() => harness && action.run(() => start(harness))}
        >
          {t("handoff.start")}
        </button>
      </DialogActions>
    </Dialog>
  );
}
