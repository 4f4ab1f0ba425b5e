import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Invitation } from "../api/types";
import { t } from "../i18n";
import { timeOfDay } from "../i18n/format";
import { now } from "../state/clock";
import { hosts } from "../state/hosts";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Command } from "../ui/Command";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { labelsIn } from "./labels";

const MINUTES = 15;

/** The view around it keeps the hosts fresh, which is how it sees one arrive. */
export function InviteDialog({ onClose }: { onClose(): void }) {
  const [earlier] = useState(() => new Set(hosts.value.map(({ name }) => name)));
  const arrived = hosts.value.find(({ name, state }) => !earlier.has(name) && state !== "unreachable");
  return (
    <Dialog title={t("invite.title")} onClose={onClose}>
      {arrived ? (
        <p class="invite-status" role="status">
          <Icon name="done" />
          {t("invite.arrived", { name: arrived.name })}
        </p>
      ) : (
        <Invite />
      )}
      {arrived?.problem && <Callout level="warning" text={arrived.problem} />}
      <form method="dialog" class="dialog-actions">
        <button type="submit" class={arrived ? "button primary" : "button"}>
          {t(arrived ? "app.done" : "app.close")}
        </button>
      </form>
    </Dialog>
  );
}

function Invite() {
  const [address, setAddress] = useState("");
  const [labels, setLabels] = useState("");
  const [made, setMade] = useState<Invitation & { labels: string }>();
  const making = useAction();

  async function make() {
    const body = { minutes: MINUTES, address: address.trim() || null, labels: labelsIn(labels) };
    const invitation = await reply(api.POST("/api/v1/invitations", { body }));
    setMade({ ...invitation, labels });
    setAddress(invitation.address);
  }
  useEffect(() => void making.run(make), []);

  if (!made) {
    return making.error ? <Callout level="warning" text={making.error} /> : <p class="muted">{t("app.loading")}</p>;
  }
  // A code holds its address and labels, so after an edit it would do something else than the form shows.
  const edited = address !== made.address || labels !== made.labels;
  const usable = !edited && now.value < made.expires;
  return (
    <form
      class="invite"
      onSubmit={(event) => {
        event.preventDefault();
        void making.run(make);
      }}
    >
      <div class="invite-fields">
        <Field label={t("invite.address")} value={address} onChange={setAddress} />
        <Field label={t("host.labels")} placeholder={t("invite.labels")} value={labels} onChange={setLabels} />
      </div>
      <ErrorText error={making.error} />
      {usable ? (
        <>
          <p class="muted">{t("invite.help", { time: timeOfDay(made.expires) })}</p>
          <Command text={`outrider join ${made.code}`} />
          <p class="invite-status footnote" role="status">
            <span class="spinner" />
            {t("invite.waiting")}
          </p>
        </>
      ) : (
        <>
          <p class="muted">{t(edited ? "invite.edited" : "invite.expired")}</p>
          <button type="submit" class="button primary" disabled={making.busy}>
            {t("invite.renew")}
          </button>
        </>
      )}
    </form>
  );
}

interface FieldProps {
  label: string;
  placeholder?: string;
  value: string;
  onChange(value: string): void;
}

function Field({ label, onChange, ...input }: FieldProps) {
  return (
    <label class="field">
      <span class="field-label">{label}</span>
      <input
        class="input"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
        {...input}
      />
    </label>
  );
}
