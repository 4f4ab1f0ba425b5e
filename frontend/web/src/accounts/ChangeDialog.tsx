import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { open } from "../router";
import { FormDialog } from "../ui/FormDialog";
import { paneUrl } from "../workspace/panes";
import { AccountField } from "./AccountField";

export function ChangeDialog({ session, onClose }: { session: Session; onClose(): void }) {
  const { id, host, harness } = session;
  const [account, setAccount] = useState(session.requested_account ?? "default");
  const change = () =>
    reply(api.PUT("/api/v1/sessions/{session}/account", { params: ofSession(id), body: { account } }));
  function manage() {
    onClose();
    open(paneUrl("accounts", { host }));
  }
  return (
    <FormDialog title={t("accounts.change")} verb={t("accounts.save")} act={change} onClose={onClose}>
      <AccountField host={host} harness={harness} value={account} onChange={setAccount}>
        <p>{t("accounts.onlyOne", { host })}</p>
      </AccountField>
      <p class="footnote">{t("accounts.changeHelp")}</p>
      <button type="button" class="text-button" onClick={manage}>
        {t("accounts.manage")}
      </button>
    </FormDialog>
  );
}
