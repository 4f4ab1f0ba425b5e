import { t } from "../i18n";
import { paths } from "../router";
import { useListing } from "../state/live";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import "./subagents.css";

export function ParentLink({ parent }: { parent: string }) {
  const title = useListing(parent).listed?.title || t("list.untitled");
  return (
    <Link to={paths.session(parent)} class="parent-link footnote">
      <Icon name="undo" />
      <span class="ellipsis">{t("subagent.parent", { title })}</span>
    </Link>
  );
}
