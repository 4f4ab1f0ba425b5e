import type { components } from "../api/schema";
import { t } from "../i18n";
import { paths } from "../router";
import { harnessName } from "../state/harnesses";
import { Link } from "../ui/Link";
import "./messages.css";

export function SenderLine({ sender }: { sender: components["schemas"]["Sender"] }) {
  return (
    <p class="footnote sender">
      {t(`sender.${sender.relation}`, { agent: harnessName(sender), host: sender.host })}{" "}
      <Link to={paths.session(sender.session)}>{sender.title}</Link>
    </p>
  );
}
