import { t } from "../i18n";
import { Guarded } from "../ui/Guarded";
import { Pane } from "../views/Pane";
import { currentContext } from "../workspace/context";
import { matching, settingsSections } from "../workspace/slots";

export function Settings() {
  return (
    <Pane title={t("settings.title")}>
      <div class="settings">
        {matching(settingsSections, currentContext()).map(([id, section]) => (
          <section key={id} class="column" aria-label={section.title()}>
            <h2>{section.title()}</h2>
            <Guarded>
              <section.component />
            </Guarded>
          </section>
        ))}
      </div>
    </Pane>
  );
}
