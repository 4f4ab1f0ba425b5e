import type { Session } from "../api/types";
import { t } from "../i18n";
import { open } from "../router";
import { type ChipProps, statusChips } from "../status/StatusBar";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";

const ChangeDialog = late(async () => (await import("./ChangeDialog")).ChangeDialog);
const title = () => t("accounts.title");

function showChange(session: Session) {
  showOverlay((close) => <ChangeDialog session={session} onClose={close} />);
}

registerPane("accounts", {
  path: "accounts",
  title,
  icon: "account",
  component: late(async () => (await import("./AccountsView")).AccountsView),
});
registerCommand("accounts.open", { title, icon: "account", run: () => open("accounts") });
registerCommand("session.account", {
  title: () => t("accounts.change"),
  icon: "account",
  when: "session && session.state != 'stale'",
  menus: ["session"],
  run: ({ session }) => session && showChange(session),
});

function AccountChip({ session }: ChipProps) {
  const { requested_account: requested, account } = session;
  if (!requested) return null;
  return (
    <button
      type="button"
      class="text-button ellipsis"
      title={t("accounts.change")}
      aria-haspopup="dialog"
      onClick={() => showChange(session)}
    >
      {account && account !== requested ? `${requested} (${account})` : requested}
    </button>
  );
}

statusChips.register("account", AccountChip);
