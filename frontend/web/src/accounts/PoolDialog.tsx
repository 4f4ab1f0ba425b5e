import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Account, Pool } from "../api/types";
import { t } from "../i18n";
import { harnessName } from "../state/harnesses";
import { FormDialog } from "../ui/FormDialog";
import { type Place, paramsOf } from "./api";
import { NameField } from "./fields";

interface Props {
  place: Place;
  accounts: Account[];
  names: string[];
  pool?: Pool;
  onClose(): void;
}

export function PoolDialog({ place, accounts, names, pool, onClose }: Props) {
  const [name, setName] = useState(pool?.name ?? "");
  const [members, setMembers] = useState(pool?.accounts ?? []);
  const [move, setMove] = useState(pool?.move ?? false);
  const [toMetered, setToMetered] = useState(pool?.to_metered ?? false);
  const taken = !pool && names.includes(name);
  const body = { accounts: members, move, to_metered: move && toMetered };
  return (
    <FormDialog
      title={pool?.name ?? t("accounts.poolFor", { harness: harnessName(place) })}
      verb={t("accounts.save")}
      disabled={taken || members.length === 0}
      act={() => reply(api.PUT("/api/v1/pools/{harness}/{name}", { params: paramsOf(place, name), body }))}
      onClose={onClose}
    >
      {!pool && <NameField value={name} set={setName} taken={taken} />}
      <fieldset class="field">
        <legend class="field-label">{t("accounts.members")}</legend>
        {accounts.map(({ name }) => (
          <Tick
            key={name}
            value={members.includes(name)}
            set={(on) => setMembers(on ? [...members, name] : members.filter((each) => each !== name))}
          >
            <span class="ellipsis">{name}</span>
            {members.includes(name) && <span class="tag">{members.indexOf(name) + 1}</span>}
          </Tick>
        ))}
      </fieldset>
      <div class="field">
        <Tick value={move} set={setMove}>
          {t("accounts.move")}
        </Tick>
        {move && (
          <Tick value={toMetered} set={setToMetered}>
            {t("accounts.toMetered")}
          </Tick>
        )}
        <p class="footnote">{t("accounts.terms")}</p>
      </div>
    </FormDialog>
  );
}

function Tick({ value, set, children }: { value: boolean; set(value: boolean): void; children: ComponentChildren }) {
  return (
    <label class="option">
      <input type="checkbox" checked={value} onChange={(event) => set(event.currentTarget.checked)} />
      {children}
    </label>
  );
}
