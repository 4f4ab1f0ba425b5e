import type { ComponentChildren } from "preact";
import { t } from "../i18n";
import { paths } from "../router";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";

interface Props {
  title: string;
  subtitle?: string;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** The frame of a view: it fills whatever it is put in. */
export function Pane({ title, subtitle, actions, children }: Props) {
  return (
    <div class="pane">
      <header class="bar">
        <Link to={paths.home} class="button quiet square back" label={t("app.back")}>
          <Icon name="back" />
        </Link>
        <div class="pane-heading">
          <h1 class="ellipsis">{title}</h1>
          {subtitle && (
            <p class="ellipsis footnote" title={subtitle}>
              {subtitle}
            </p>
          )}
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}
