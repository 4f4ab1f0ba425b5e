import { t } from "../../i18n";
import { Link } from "../../ui/Link";
import { Splash } from "../../ui/Splash";
import { Pane } from "../../views/Pane";
import { plugins } from "../state";
import { hasStarted } from ".";
import { addsToPage } from "./loader";

/** A tab whose pane no plugin has registered. */
export function Absent({ plugin }: { plugin: string }) {
  const gone = plugins.value?.every((each) => each.id !== plugin || !addsToPage(each) || hasStarted(each));
  return (
    <Pane title={plugin}>
      {gone && (
        <Splash icon="other" title={t("pluginPage.gone")}>
          <p>{t("pluginPage.goneHelp", { plugin })}</p>
          <Link class="button" to="plugins">
            {t("pluginPage.manage")}
          </Link>
        </Splash>
      )}
    </Pane>
  );
}
