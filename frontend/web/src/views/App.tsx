import { loggedOut } from "../api/client";
import { FleetView } from "../fleet/FleetView";
import { t } from "../i18n";
import { type Route, route } from "../router";
import { connection } from "../state/live";
import { Command } from "../ui/Command";
import { Splash } from "../ui/Splash";
import { NewSession } from "./NewSession";
import { Pane } from "./Pane";
import { SessionView } from "./SessionView";
import { Sidebar } from "./Sidebar";
import "./layout.css";

export function App() {
  if (loggedOut.value) return <LoggedOut />;
  return (
    <div class="app" data-view={route.value.view}>
      {connection.value === "offline" && (
        <p class="offline" role="alert">
          <span class="spinner" />
          {t("app.offline")}
        </p>
      )}
      <Sidebar />
      <main>
        <View route={route.value} />
      </main>
    </div>
  );
}

function View({ route }: { route: Route }) {
  switch (route.view) {
    case "home":
    case "new":
      return <NewSession />;
    case "fleet":
      return <FleetView />;
    case "session":
      return <SessionView key={route.id} id={route.id} />;
    case "missing":
      return (
        <Pane title={t("app.name")}>
          <Splash icon="search" title={t("missing.title")}>
            <p>{t("missing.help")}</p>
          </Splash>
        </Pane>
      );
  }
}

function LoggedOut() {
  return (
    <main class="alone">
      <Splash icon="logo" title={t("loggedOut.title")}>
        <p>{t("loggedOut.help")}</p>
        <Command text="outrider url" />
      </Splash>
    </main>
  );
}
