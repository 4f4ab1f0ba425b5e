import { t } from "../i18n";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";

export const SenderLine = late(async () => (await import("./Sender")).SenderLine);
export const Notifications = late(async () => (await import("./Notifications")).Notifications);
const LinksDialog = late(async () => (await import("./LinksDialog")).LinksDialog);

registerCommand("links.open", {
  title: () => t("links.open"),
  icon: "link",
  when: "session",
  menus: ["session"],
  order: 61,
  run: ({ session }) => session && showOverlay((close) => <LinksDialog opened={session} onClose={close} />),
});
