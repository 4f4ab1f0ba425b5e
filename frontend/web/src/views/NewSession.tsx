import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import { RetryId } from "../api/ids";
import type { Harness, Host, PromptBody } from "../api/types";
import { draftAt } from "../composer/draft";
import { PromptBox } from "../composer/PromptBox";
import { t } from "../i18n";
import { navigate, paths } from "../router";
import { harnessesOn, hosts, hostsError, refreshHosts, shortPath } from "../state/hosts";
import { sessions } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Callout, Prose } from "../ui/Callout";
import { Fold } from "../ui/Fold";
import { Icon } from "../ui/Icon";
import { FolderField } from "./FolderField";
import { Pane } from "./Pane";
import "./new-session.css";

const RECENT_FOLDERS = 5;

export function NewSession() {
  const [hostName, setHostName] = useState<string>();
  const host = hosts.value.find(({ name }) => name === hostName) ?? hosts.value[0];
  // An agent may have been installed since the page was loaded.
  useEffect(() => void refreshHosts(), []);
  return (
    <Pane title={t("new.title")}>
      <div class="new-session">
        <div class="column fields">
          <ErrorText error={hostsError.value} />
          {hosts.value.length > 1 && (
            <label class="field">
              <span class="field-label">{t("new.host")}</span>
              <select class="input" value={host?.name} onChange={(event) => setHostName(event.currentTarget.value)}>
                {hosts.value.map(({ name }) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
          )}
          {host && sessions.value && <Form key={host.name} host={host} />}
        </div>
      </div>
    </Pane>
  );
}

/** The agent and the folder start as those of the newest session on the host. */
function Form({ host }: { host: Host }) {
  const earlier = (sessions.value ?? []).filter((session) => session.host === host.name);
  const recent = [...new Set(earlier.map(({ cwd }) => shortPath(host.name, cwd)))].slice(0, RECENT_FOLDERS);
  const [harnessId, setHarnessId] = useState(earlier[0]?.harness);
  const [folder, setFolder] = useState(recent[0] ?? "");
  const [model, setModel] = useState("");
  const [id] = useState(() => new RetryId());
  const starting = useAction();
  const draft = draftAt(paths.new);
  const installed = harnessesOn(host.name).filter((harness) => harness.installed);
  const harness = installed.find(({ id }) => id === harnessId) ?? installed[0];

  async function start({ id: agent }: Harness) {
    const create = (prompt: PromptBody | null) => {
      const choices = { host: host.name, harness: agent, cwd: folder, model: model.trim() || null };
      const body = { ...choices, id: id.for(JSON.stringify(choices), prompt?.id), prompt, title: null, labels: [] };
      return reply(api.POST("/api/v1/sessions", { body }));
    };
    const session = await (draft.empty ? create(null) : draft.send(create));
    navigate(paths.session(session.id));
  }

  return (
    <form
      class="fields"
      onSubmit={(event) => {
        event.preventDefault();
        if (harness) void starting.run(() => start(harness));
      }}
    >
      <fieldset class="field">
        <legend class="field-label">{t("new.agent")}</legend>
        <div class="agents">
          {installed.map(({ id, name }) => (
            <label key={id} class="option">
              <input
                type="radio"
                name="harness"
                value={id}
                checked={id === harness?.id}
                onChange={() => setHarnessId(id)}
              />
              {name}
            </label>
          ))}
        </div>
        <NotInstalled harnesses={harnessesOn(host.name).filter((other) => !other.installed)} />
        {harness?.notice && <Callout level="info" text={harness.notice} />}
      </fieldset>
      <FolderField host={host.name} value={folder} recent={recent} onChange={setFolder} />
      <label class="field">
        <span class="field-label">
          {t("new.model")} <span class="muted">{t("new.optional")}</span>
        </span>
        <input
          class="input"
          value={model}
          placeholder={t("new.modelDefault")}
          autocapitalize="off"
          spellcheck={false}
          onInput={(event) => setModel(event.currentTarget.value)}
        />
      </label>
      <div class="field">
        <span class="field-label">{t("new.prompt")}</span>
        <PromptBox
          draft={draft}
          label={t("new.prompt")}
          placeholder={t("new.promptPlaceholder")}
          takesImages={harness?.capabilities.images ?? false}
        >
          <button type="submit" class="button primary" disabled={!harness || starting.busy}>
            <Icon name="send" />
            {t("new.start")}
          </button>
        </PromptBox>
        <ErrorText error={starting.error} />
      </div>
    </form>
  );
}

function NotInstalled({ harnesses }: { harnesses: Harness[] }) {
  if (harnesses.length === 0) return null;
  return (
    <Fold icon="plus" label={t("new.notInstalled", { count: harnesses.length })}>
      {() => (
        <dl class="hints">
          {harnesses.map(({ id, name, install_hint }) => (
            <div key={id}>
              <dt>{name}</dt>
              <dd class="muted">
                <Prose text={install_hint || t("new.installHint")} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </Fold>
  );
}
