import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { AccountField } from "../accounts/AccountField";
import { StartSettingsFold } from "../agent-settings";
import { api, reply } from "../api/client";
import { RetryId } from "../api/ids";
import type { Harness, Host, Mode, PromptBody } from "../api/types";
import { draftOf, NEW_SESSION } from "../composer/draft";
import { PromptBox } from "../composer/PromptBox";
import { Welcome } from "../history/Recent";
import { t } from "../i18n";
import { activeUrl, open, paths } from "../router";
import { projectOf } from "../sidebar/rows";
import { useHarnesses } from "../state/harnesses";
import { hosts, hostsError, shortPath, useFreshHosts } from "../state/hosts";
import { sessions } from "../state/live";
import { ModeField } from "../terminal/ModeField";
import { ErrorText, useAction } from "../ui/action";
import { Callout, Prose } from "../ui/Callout";
import { Fold } from "../ui/Fold";
import { Icon } from "../ui/Icon";
import { WorktreeField } from "../worktrees/WorktreeField";
import { FolderField } from "./FolderField";
import { AUTOMATIC, HostField, obstacle } from "./HostField";
import { Pane } from "./Pane";

const RECENT_FOLDERS = 5;
const REFRESH_MS = 10_000;

export function Home() {
  return <Start lead={<Welcome />} />;
}

export function NewSession() {
  return <Start />;
}

function Start({ lead }: { lead?: ComponentChildren }) {
  useFreshHosts(REFRESH_MS);
  const [picked, setPicked] = useState<string>();
  const several = hosts.value.length > 1;
  const host = hosts.value.find(({ name }) => name === picked) ?? hosts.value[0];
  const automatic = several && picked === AUTOMATIC;
  const reason = host && !automatic && obstacle(host);
  return (
    <Pane title={t("new.title")}>
      <div class="new-session">
        <div class="column fields">
          {lead}
          <ErrorText error={hostsError.value} />
          {host && several && <HostField value={automatic ? AUTOMATIC : host.name} onChange={setPicked} />}
          {reason && <Callout level="warning" text={t("new.unusable", { name: host.name, reason })} />}
          {host && sessions.value && !host.problem && <Form host={host} automatic={automatic} />}
        </div>
      </div>
    </Pane>
  );
}

/**
 * Until they are chosen, the agent and the folder are those of the newest session on the host. With `automatic` the
 * host only lends its folders and its kinds of agent, installed or not, since another host may have them.
 */
function Form({ host, automatic }: { host: Host; automatic: boolean }) {
  const { harnesses = [], error } = useHarnesses(host.name);
  const earlier = (sessions.value ?? []).filter((session) => session.host === host.name);
  const recent = [...new Set(earlier.map((each) => shortPath(host.name, projectOf(each))))].slice(0, RECENT_FOLDERS);
  const initial = useMemo(() => ({ harness: earlier[0]?.harness, folder: recent[0] ?? "" }), [host.name]);
  const [harnessId = initial.harness, setHarnessId] = useState<string>();
  const [folder = initial.folder, setFolder] = useState<string>();
  const [model, setModel] = useState("");
  const [wantedMode, setMode] = useState<Mode>();
  const [worktree, setWorktree] = useState(false);
  const [settingsOf, setSettingsOf] = useState<Record<string, Record<string, string>>>({});
  const [accountOf, setAccountOf] = useState<Record<string, string>>({});
  const [id] = useState(() => new RetryId());
  const starting = useAction();
  const draft = draftOf(NEW_SESSION);
  const offered = harnesses.filter(({ installed }) => installed || automatic);
  const harness = offered.find(({ id }) => id === harnessId) ?? offered.find(({ installed }) => installed);
  const modes = harness?.modes ?? [];
  const mode = modes.find((offer) => offer === wantedMode) ?? modes[0] ?? "chat";
  const takesModel = !harness || modes.includes("chat");
  const like = earlier.find((each) => mode === "chat" && each.harness === harness?.id && each.agent.model);
  const settings = (like && settingsOf[like.harness]) ?? {};

  async function start({ id: agent }: Harness) {
    const create = (prompt: PromptBody | null) => {
      const choices = {
        host: automatic ? AUTOMATIC : host.name,
        harness: agent,
        cwd: folder,
        account: accountOf[agent] ?? null,
        worktree,
        settings,
        mode,
        model: (takesModel && model.trim()) || null,
      };
      const body = { ...choices, id: id.for(JSON.stringify(choices), prompt?.id), prompt, title: null, labels: [] };
      return reply(api.POST("/api/v1/sessions", { body }));
    };
    const session = await (draft.empty ? create(null) : draft.send(create));
    open(paths.session(session.id), { replace: activeUrl.peek() === paths.new });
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
          {offered.map(({ id, name }) => (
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
        <ErrorText error={error} />
        <NotInstalled harnesses={harnesses.filter((other) => !offered.includes(other))} />
        {mode === "chat" && harness?.notice && <Callout level="info" text={harness.notice} />}
      </fieldset>
      {harness && (
        <AccountField
          host={host.name}
          harness={harness.id}
          value={accountOf[harness.id]}
          onChange={(account) => setAccountOf({ ...accountOf, [harness.id]: account })}
        />
      )}
      <ModeField modes={modes} value={mode} onChange={setMode} />
      <FolderField host={host.name} value={folder} recent={recent} onChange={setFolder} />
      <WorktreeField value={worktree} onChange={setWorktree} />
      <label class="field" hidden={!takesModel}>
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
      {like && (
        <StartSettingsFold
          key={like.harness}
          like={like.id}
          value={settings}
          onChange={(chosen) => setSettingsOf({ ...settingsOf, [like.harness]: chosen })}
        />
      )}
      <div class="field">
        <span class="field-label">{t("new.prompt")}</span>
        <PromptBox
          draft={draft}
          host={host.name}
          cwd={folder}
          label={t("new.prompt")}
          placeholder={t("new.promptPlaceholder")}
        >
          <button type="submit" class="button primary" disabled={!harness || starting.busy}>
            <Icon name="send" />
            {t("new.start")}
          </button>
        </PromptBox>
        <ErrorText error={starting.error} reveal />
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
