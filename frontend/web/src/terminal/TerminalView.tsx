import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { harnessModes } from "../state/harnesses";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { inActiveSplit } from "../ui/focus";
import { late } from "../ui/late";
import { MenuButton } from "../ui/Menu";
import { Pane } from "../views/Pane";
import { absence, Close, heading } from "../views/SessionView";
import { menuItems } from "../workspace/commands";
import { resume } from "./actions";
import { TerminalScreen } from "./screen";
import { TouchKeys } from "./TouchKeys";
import "./terminal.css";

const OpenRequests = late(async () => (await import("../requests/OpenRequests")).OpenRequests);
const touchScreen = matchMedia("(pointer: coarse)");

export function TerminalView({ session }: { session: Session }) {
  const running = session.state === "running" || session.state === "requires_action";
  const away = session.state === "stale" ? absence(session) : undefined;
  return (
    <Pane
      {...heading(session)}
      actions={
        <>
          {running && <Close session={session} />}
          <MenuButton label={t("workspace.sessionMenu")} items={() => menuItems("session", { session })} />
        </>
      }
    >
      <Screen path={`sessions/${session.id}/terminal`} runs={running} away={away} />
      {running && session.requests.length > 0 && <OpenRequests session={session.id} />}
      {!running && !away && <Ended session={session} />}
    </Pane>
  );
}

/** The terminal at a socket route. Without `runs`, only the socket says whether it does. `away` says why it is lost. */
export function Screen({ path, runs, away }: { path: string; runs?: boolean; away?: string }) {
  const element = useRef<HTMLDivElement>(null);
  const hint = useRef<HTMLParagraphElement>(null);
  const [screen, setScreen] = useState<TerminalScreen>();

  useLayoutEffect(() => {
    const made = new TerminalScreen(element.current as HTMLElement, path, () => hint.current?.focus());
    made.link.connect();
    setScreen(made);
    return () => made.dispose();
  }, [path]);

  const status = screen?.link.status.value;
  const running = runs ?? status !== "ended";
  useEffect(() => {
    if (running && status === "ended") screen?.link.connect(); // It has been resumed.
  }, [screen, running, status]);
  useEffect(() => {
    if (running && !touchScreen.matches && inActiveSplit(element.current)) screen?.focus();
  }, [screen, running]);

  return (
    <>
      <div class="terminal-frame" data-status={status}>
        <div class="terminal-screen" ref={element} />
        <div class="terminal-trouble" role="status">
          {away ? (
            <Callout level="warning" text={away} hint={t("terminal.lostHelp")} />
          ) : (
            status === "lost" && (
              <Callout
                level="warning"
                text={t("terminal.lost")}
                hint={screen?.link.refusal.value ?? t("terminal.lostHelp")}
              />
            )
          )}
        </div>
      </div>
      {running && screen && <TouchKeys screen={screen} />}
      {running && (
        <p class="terminal-hint footnote" tabIndex={-1} ref={hint}>
          {t("terminal.hint")}
        </p>
      )}
      {!running && runs === undefined && <p class="terminal-ended muted">{t("terminal.ended")}</p>}
    </>
  );
}

function Ended({ session }: { session: Session }) {
  const resuming = useAction();
  return (
    <div class="terminal-ended">
      <p class="muted">{session.failure?.text ?? t("terminal.ended")}</p>
      {harnessModes(session).map((mode) => (
        <button
          key={mode}
          type="button"
          class={mode === "terminal" ? "button primary" : "button"}
          disabled={resuming.busy}
          onClick={() => resuming.run(() => resume(session, mode))}
        >
          {t(`terminal.resume.${mode}`)}
        </button>
      ))}
      <ErrorText error={resuming.error} />
    </div>
  );
}
