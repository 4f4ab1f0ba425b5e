import { t } from "../i18n";
import { Guarded } from "../ui/Guarded";
import { Splash } from "../ui/Splash";
import { Pane } from "../views/Pane";
import { identity, locate } from "./panes";

export function paneTitle(url: string): string {
  const pane = locate(url);
  return pane ? pane.kind.title(pane.params) : t("missing.title");
}

export function PaneView({ url }: { url: string }) {
  const pane = locate(url);
  if (!pane) {
    return (
      <Pane title={t("app.name")}>
        <Splash icon="search" title={t("missing.title")}>
          <p>{t("missing.help")}</p>
        </Splash>
      </Pane>
    );
  }
  // A query comes from outside, and must not set the props that Preact gives a meaning.
  const { key: _key, ref: _ref, ...params } = pane.params;
  return (
    <Guarded key={identity(url)}>
      <pane.kind.component {...params} />
    </Guarded>
  );
}
