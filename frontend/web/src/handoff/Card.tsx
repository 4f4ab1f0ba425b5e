import type { components } from "../api/schema";
import { t } from "../i18n";
import { paths } from "../router";
import { harnessName } from "../state/harnesses";
import { Fold } from "../ui/Fold";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import "./handoff.css";

export function Card({ name, source }: { name: string; source: components["schemas"]["Handoff"] }) {
  return (
    <section class="handoff" aria-label={t("handoff.label")}>
      <p class="handoff-head">
        <Icon name="handoff" />
        <strong>{t("handoff.label")}</strong>
        <Link class="ellipsis" to={paths.session(source.session)}>
          {source.title}
        </Link>
      </p>
      <p class="muted">
        {t("handoff.from", { agent: harnessName(source), host: source.host })}{" "}
        {source.moved && t("handoff.noFiles", { host: source.host })}
      </p>
      <Fold name={name} icon="read" label={t("handoff.digest")}>
        {() => <p class="verbatim">{source.digest}</p>}
      </Fold>
    </section>
  );
}
