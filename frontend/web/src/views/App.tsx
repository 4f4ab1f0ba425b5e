import { useSignalEffect } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { loggedOut } from "../api/client";
import { t } from "../i18n";
import { inboxCount } from "../inbox/count";
import { PendingKeys } from "../palette/Keys";
import { activeUrl } from "../router";
import { spoken } from "../settings/preferences";
import { connection } from "../state/live";
import { Command } from "../ui/Command";
import { late } from "../ui/late";
import { Overlays } from "../ui/overlays";
import { Splash } from "../ui/Splash";
import { focusView } from "../workspace/GroupView";
import { paneTitle } from "../workspace/PaneView";
import { SidebarFrame } from "../workspace/SidebarFrame";
import { phone } from "../workspace/screen";
import { Workspace } from "../workspace/Workspace";
import "./layout.css";

const PasteLink = late(async () => (await import("../phone/PasteLink")).PasteLink);

/** Drawn anew for each language, so that no component need follow it. */
export function App() {
  const focused = document.activeElement?.id;
  useLayoutEffect(() => {
    if (focused) document.getElementById(focused)?.focus();
  }, [spoken.value]);
  useSignalEffect(() => {
    const view = spoken.value && activeUrl.value && !loggedOut.value ? [paneTitle(activeUrl.value)] : [];
    const badge = inboxCount.value ? `(${inboxCount.value}) ` : "";
    document.title = badge + [...view, t("app.name")].join(" · ");
  });
  if (!spoken.value) return null;
  return loggedOut.value ? <LoggedOut /> : <Frame key={spoken.value} />;
}

function Frame() {
  const listOnly = phone.value && !activeUrl.value;
  return (
    <div class="app" data-view={listOnly ? "home" : "pane"}>
      {!phone.value && (
        <button type="button" class="button skip" onClick={focusView}>
          {t("workspace.skip")}
        </button>
      )}
      {connection.value === "offline" && (
        <p class="offline" role="alert">
          <span class="spinner" />
          {t("app.offline")}
        </p>
      )}
      <SidebarFrame />
      {!listOnly && <Workspace />}
      <PendingKeys />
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
