import type { ComponentChild } from "preact";
import { useRef, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Account, HostAccounts, Pool } from "../api/types";
import { t } from "../i18n";
import { open } from "../router";
import { harnessName } from "../state/harnesses";
import { hosts } from "../state/hosts";
import { ErrorText } from "../ui/action";
import { Prose } from "../ui/Callout";
import { Confirm } from "../ui/Confirm";
import { showOverlay } from "../ui/overlays";
import { Select } from "../ui/Select";
import { Pane } from "../views/Pane";
import { paneUrl } from "../workspace/panes";
import { AccountDialog } from "./AccountDialog";
import { ofHarness, paramsOf, useAccounts } from "./api";
import { PoolDialog } from "./PoolDialog";
import "./accounts.css";

export function AccountsView({ host = hosts.value[0]?.name }: { host?: string }) {
  const chooser = host && hosts.value.length > 1 && (
    <div class="accounts-host">
      <Select
        label={t("new.host")}
        value={host}
        set={(name) => open(paneUrl("accounts", { host: name }))}
        options={hosts.value.map(({ name }) => [name, name])}
      />
    </div>
  );
  return (
    <Pane title={t("accounts.title")} subtitle={host} actions={chooser}>
      <div class="sections accounts">{host && <OfHost key={host} host={host} />}</div>
    </Pane>
  );
}

function OfHost({ host }: { host: string }) {
  const [revision, setRevision] = useState(0);
  const { value, error } = useAccounts(host, revision);
  const latest = useRef(value); // Kept through a refresh, so that the focus can return to its button.
  const known = value ?? latest.current;
  latest.current = known;
  return (
    <div class="column">
      <ErrorText error={error} />
      {known?.kinds.map((kinds) => (
        <OfHarness key={kinds.harness} {...{ host, known, kinds }} onChange={() => setRevision((last) => last + 1)} />
      ))}
      <p class="footnote">{t("accounts.terms")}</p>
    </div>
  );
}

interface HarnessProps {
  host: string;
  known: HostAccounts;
  kinds: HostAccounts["kinds"][number];
  onChange(): void;
}

function OfHarness({ host, known, kinds, onChange }: HarnessProps) {
  const place = { host, harness: kinds.harness };
  const { accounts, pools } = ofHarness(known, kinds.harness);
  const names = [...accounts, ...pools].map(({ name }) => name);

  function show(dialog: (onClose: () => void) => ComponentChild) {
    showOverlay((close) =>
      dialog(() => {
        close();
        onChange();
      }),
    );
  }
  const edit = (account?: Account) =>
    show((onClose) => <AccountDialog {...{ place, kinds, names, account, onClose }} />);
  const editPool = (pool?: Pool) => show((onClose) => <PoolDialog {...{ place, accounts, names, pool, onClose }} />);
  const remove = (name: string, help: string) =>
    show((onClose) => (
      <Confirm
        title={t("accounts.removeTitle", { name })}
        help={help}
        verb={t("accounts.remove")}
        act={() => reply(api.DELETE("/api/v1/accounts/{harness}/{name}", { params: paramsOf(place, name) }))}
        onClose={onClose}
      />
    ));

  return (
    <section aria-label={harnessName(place)}>
      <header class="button-row">
        <h2>{harnessName(place)}</h2>
        {accounts.length > 1 && <Small label={t("accounts.addPool")} run={() => editPool()} />}
        <Small label={t("accounts.add")} run={() => edit()} />
      </header>
      <ul class="boxed">
        {accounts.map((account) => (
          <Row
            key={account.name}
            name={account.name}
            facts={[t(`accounts.kind.${account.kind}`), account.provider]}
            problem={account.problem}
          >
            {account.kind !== "default" && (
              <>
                <Small
                  label={account.kind === "key" ? t("accounts.replaceKey") : t("accounts.logIn")}
                  run={() => edit(account)}
                />
                <Small label={t("accounts.remove")} run={() => remove(account.name, t("accounts.removeHelp"))} />
              </>
            )}
          </Row>
        ))}
        {pools.map((pool) => (
          <Row key={pool.name} name={pool.name} facts={poolFacts(pool)}>
            <Small label={t("accounts.edit")} run={() => editPool(pool)} />
            <Small label={t("accounts.remove")} run={() => remove(pool.name, t("accounts.removePoolHelp"))} />
          </Row>
        ))}
      </ul>
    </section>
  );
}

function poolFacts({ accounts, move, to_metered }: Pool) {
  const moving = to_metered ? t("accounts.movesToMetered") : t("accounts.moves");
  return [t("accounts.pool"), accounts.join(", "), move ? moving : null];
}

interface RowProps {
  name: string;
  facts: (string | null)[];
  problem?: string | null;
  children: ComponentChild;
}

function Row({ name, facts, problem, children }: RowProps) {
  return (
    <li class="spread" aria-label={name}>
      <div>
        <strong>{name}</strong>
        <p class="footnote">{facts.filter(Boolean).join(" · ")}</p>
        {problem && (
          <p class="account-problem">
            <Prose text={problem} />
          </p>
        )}
      </div>
      {children}
    </li>
  );
}

function Small({ label, run }: { label: string; run(): void }) {
  return (
    <button type="button" class="button small" aria-haspopup="dialog" onClick={run}>
      {label}
    </button>
  );
}
