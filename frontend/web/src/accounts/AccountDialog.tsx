import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Account, HostAccounts } from "../api/types";
import { t } from "../i18n";
import { open, paths } from "../router";
import { Choices } from "../settings/Choices";
import { harnessName } from "../state/harnesses";
import { Callout } from "../ui/Callout";
import { FormDialog } from "../ui/FormDialog";
import { type Place, paramsOf } from "./api";
import { NameField, TextField } from "./fields";

const KINDS = ["key", "login"] as const;

interface Props {
  place: Place;
  kinds: HostAccounts["kinds"][number];
  names: string[];
  /** The account whose key or login is renewed. */
  account?: Account;
  onClose(): void;
}

export function AccountDialog({ place, kinds, names, account, onClose }: Props) {
  const chosen = useSignal<(typeof KINDS)[number]>(account?.kind === "login" ? "login" : "key");
  const [name, setName] = useState(account?.name ?? "");
  const [provider, setProvider] = useState("");
  const [key, setKey] = useState("");
  const kind = chosen.value;
  const refusal = kinds[`${kind}_refusal`];
  const taken = !account && names.includes(name);

  async function add() {
    const params = paramsOf(place, name);
    const body = { provider: provider || null };
    if (kind === "key") return reply(api.PUT("/api/v1/accounts/{harness}/{name}", { params, body: { ...body, key } }));
    const terminal = await reply(api.POST("/api/v1/accounts/{harness}/{name}/login", { params, body }));
    return open(paths.session(terminal.id));
  }

  return (
    <FormDialog
      title={account?.name ?? t("accounts.addFor", { harness: harnessName(place) })}
      verb={kind === "key" ? t("accounts.save") : t("accounts.logIn")}
      disabled={taken || !!refusal}
      act={add}
      onClose={onClose}
    >
      {!account && (
        <>
          <NameField value={name} set={setName} taken={taken} />
          <Choices
            name="account-kind"
            label={t("accounts.kind")}
            chosen={chosen}
            options={KINDS.map((value) => ({ value, title: t(`accounts.kind.${value}`) }))}
          />
          {kinds.needs_provider && (
            <TextField label={t("accounts.provider")} placeholder="anthropic" value={provider} set={setProvider} />
          )}
        </>
      )}
      {kind === "key" && <TextField label={t("accounts.kind.key")} type="password" value={key} set={setKey} />}
      {refusal ? (
        <Callout level="warning" text={refusal} />
      ) : (
        <p class="footnote">{t(`accounts.${kind}Help`, { host: place.host })}</p>
      )}
    </FormDialog>
  );
}
