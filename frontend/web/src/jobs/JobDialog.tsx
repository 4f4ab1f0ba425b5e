import { useState } from "preact/hooks";
import { StartSettingsFold } from "../agent-settings";
import { api, reply } from "../api/client";
import { randomId } from "../api/ids";
import { t } from "../i18n";
import { open } from "../router";
import { useHarnesses } from "../state/harnesses";
import { hosts } from "../state/hosts";
import { sessions } from "../state/live";
import { Callout } from "../ui/Callout";
import { FormDialog } from "../ui/FormDialog";
import { Choice, Field } from "../ui/fields";
import { FolderField } from "../views/FolderField";
import { urlOf } from "./api";
import { NextRuns } from "./NextRuns";

const KINDS = ["command", "fresh", "session"] as const;
const TIMES = ["now", "at", "cron"] as const;
const EMPTY = {
  text: "",
  name: "",
  folder: "~",
  harness: "",
  model: "",
  session: "",
  at: "",
  cron: "",
  jitter: "0",
  timeout: "60",
};

export function JobDialog({ onClose }: { onClose(): void }) {
  const [id] = useState(() => randomId().slice(0, 8));
  const [host, setHost] = useState(hosts.value[0]?.name ?? "");
  const [kind, setKind] = useState<(typeof KINDS)[number]>("command");
  const [when, setWhen] = useState<(typeof TIMES)[number]>("now");
  const [form, setForm] = useState({ ...EMPTY, zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  const [settingsOf, setSettingsOf] = useState<Record<string, Record<string, string>>>({});
  const bind = (key: keyof typeof form) => ({
    value: form[key],
    set: (value: string) => setForm((last) => ({ ...last, [key]: value })),
  });

  const agents = (useHarnesses(host).harnesses ?? []).filter((each) => each.installed && each.modes.includes("chat"));
  const chats = (sessions.value ?? []).filter((each) => each.host === host && each.mode === "chat" && !each.archived);
  const agent = kind === "fresh" ? (agents.find((each) => each.id === form.harness) ?? agents[0]) : undefined;
  const harness = agent?.id;
  const session = kind === "session" ? (chats.find((each) => each.id === form.session) ?? chats[0])?.id : undefined;
  const like = chats.find((each) => each.harness === harness && each.agent.model);
  const settings = (like && settingsOf[like.harness]) ?? {};
  const schedule = {
    cron: (when === "cron" && form.cron.trim()) || null,
    zone: form.zone.trim() || "UTC",
    jitter: when === "cron" ? Number(form.jitter) * 60 : 0,
    at: when === "at" ? new Date(form.at).getTime() : null,
  };

  async function add() {
    const plan = {
      command: kind === "command" ? form.text : null,
      prompt: kind === "command" ? null : form.text,
      name: form.name.trim() || null,
      cwd: kind === "session" ? null : form.folder,
      session: session ?? null,
      harness: harness ?? null,
      model: (harness && form.model.trim()) || null,
      settings,
      schedule,
      timeout: Number(form.timeout) * 60,
    };
    open(urlOf(await reply(api.POST("/api/v1/jobs", { body: { id, host, plan } }))));
  }

  return (
    <FormDialog title={t("jobs.add")} verb={t("jobs.create")} act={add} onClose={onClose}>
      <Choice
        label={t("jobs.does")}
        value={kind}
        set={setKind}
        options={KINDS.map((each) => [each, t(`jobs.does.${each}`)])}
      />
      {hosts.value.length > 1 && (
        <Choice
          label={t("new.host")}
          value={host}
          set={setHost}
          options={hosts.value.map(({ name }) => [name, name])}
        />
      )}
      {harness && (
        <div class="job-pair">
          <Choice
            label={t("new.agent")}
            {...bind("harness")}
            value={harness}
            options={agents.map(({ id, name }) => [id, name])}
          />
          <Field label={t("new.model")} {...bind("model")} placeholder={t("new.optional")} />
        </div>
      )}
      {agent?.notice && <Callout level="info" text={agent.notice} />}
      {like && (
        <StartSettingsFold
          key={like.harness}
          like={like.id}
          value={settings}
          onChange={(chosen) => setSettingsOf({ [like.harness]: chosen })}
        />
      )}
      {kind === "session" ? (
        <Choice
          label={t("jobs.session")}
          {...bind("session")}
          value={session ?? ""}
          options={chats.map(({ id, title }) => [id, title || id])}
        />
      ) : (
        <FolderField host={host} value={form.folder} recent={[]} onChange={bind("folder").set} />
      )}
      <label class="field">
        <span class="field-label">{kind === "command" ? t("jobs.command") : t("new.prompt")}</span>
        <textarea
          class="input job-text"
          rows={2}
          required
          autocapitalize="off"
          spellcheck={kind !== "command"}
          value={form.text}
          onInput={(event) => bind("text").set(event.currentTarget.value)}
        />
      </label>
      <Choice
        label={t("jobs.when")}
        value={when}
        set={setWhen}
        options={TIMES.map((each) => [each, t(`jobs.when.${each}`)])}
      />
      {when === "at" && <Field label={t("jobs.at")} {...bind("at")} type="datetime-local" required />}
      {when === "cron" && (
        <>
          <Field label={t("jobs.cron")} {...bind("cron")} placeholder="30 9 * * mon-fri" pattern=".*\S.*" required />
          <NextRuns schedule={schedule} id={id} agent={kind !== "command"} />
          <div class="job-pair">
            <Field label={t("jobs.zone")} {...bind("zone")} required />
            <Field label={t("jobs.jitter")} {...bind("jitter")} type="number" min={0} max={1440} />
          </div>
        </>
      )}
      <div class="job-pair">
        <Field label={t("jobs.name")} {...bind("name")} maxLength={200} />
        <Field label={t("jobs.timeout")} {...bind("timeout")} type="number" min={1} max={43_200} required />
      </div>
    </FormDialog>
  );
}
