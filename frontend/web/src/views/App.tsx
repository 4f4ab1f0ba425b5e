import { loggedOut } from "../api/client";
import { t } from "../i18n";
import { PasteLink } from "../phone/PasteLink";
import { activeUrl } from "../router";
import { connection } from "../state/live";
import { Command } from "../ui/Command";
import { Overlays } from "../ui/overlays";
import { Splash } from "../ui/Splash";
import { PaneView } from "../workspace/PaneView";
import { SidebarFrame } from "../workspace/SidebarFrame";
import "./layout.css";

export function App() {
  if (loggedOut.value) return <LoggedOut />;
  return (
    <div class="app" data-view={activeUrl.value ? "pane" : "home"}>
      {connection.value === "offline" && (
        <p class="offline" role="alert">
          <span class="spinner" />
          {t("app.offline")}
        </p>
      )}
      <SidebarFrame />
      <main>
        <PaneView url={activeUrl.value} />
      </main>
      <Overlays />
    </div>
  );
}

function LoggedOut() {
  return (
    <main class="alone">
      <Splash icon="logo" title={t("loggedOut.title")}>
        <p>{t("loggedOut.help")}</p>
        <Command text="outrider url" />
        <PasteLink />
      </Splash>
    </main>
  );
}
