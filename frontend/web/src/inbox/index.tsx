import { effect } from "@preact/signals";
import { t } from "../i18n";
import { activeUrl, open } from "../router";
import { useFreshHosts } from "../state/hosts";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";
import { sidebarPanels } from "../workspace/slots";
import { INBOX_URL, inboxCount } from "./count";
import "./link.css";

const HELPERS_MS = 30_000;

registerPane("inbox", {
  path: INBOX_URL,
  title: () => t("inbox.title"),
  icon: "inbox",
  component: late(async () => (await import("./Inbox")).Inbox),
});

registerCommand("inbox.open", {
  title: () => t("inbox.title"),
  icon: "inbox",
  keys: "ctrl+, i",
  run: () => open(INBOX_URL),
});

sidebarPanels.register("inbox", { component: InboxLink, order: 10 });

function InboxLink() {
  useFreshHosts(HELPERS_MS); // Parked helpers count, and come with the hosts.
  return (
    <Link to={INBOX_URL} class="sidebar-link" current={activeUrl.value === INBOX_URL}>
      <Icon name="inbox" />
      <span class="spacer">{t("inbox.title")}</span>
      {inboxCount.value > 0 && <span class="count">{inboxCount.value}</span>}
    </Link>
  );
}

effect(() => {
  const count = inboxCount.value;
  if ("setAppBadge" in navigator) navigator.setAppBadge(count).catch(() => {}); // Only an installed page has a badge.
});
