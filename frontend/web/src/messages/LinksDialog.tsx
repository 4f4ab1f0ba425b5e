import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { harnessName } from "../state/harnesses";
import { findSession, sessions } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Dialog, DialogActions } from "../ui/Dialog";
import "./messages.css";

const PATH = "/api/v1/sessions/{session}/links/{peer}";

const hasLink = (session: Session, to: Session) => session.links.some((peer) => peer.session === to.id);
const whereIs = (session: Session) => `${harnessName(session)} · ${session.host}`;

export function LinksDialog({ opened, onClose }: { opened: Session; onClose(): void }) {
  const session = findSession(opened.id) ?? opened;
  const [picked, setPicked] = useState("");
  const action = useAction();
  const naming = (peer: string) => ({ params: { path: { session: session.id, peer } } });
  const link = (peer: string) => action.run(() => reply(api.PUT(PATH, naming(peer))));
  const unlink = (peer: string) => action.run(() => reply(api.DELETE(PATH, naming(peer))));

  const links = session.links
    .map((peer) => ({ peer, listed: findSession(peer.session) }))
    .filter(({ listed }) => !listed || hasLink(listed, session));
  const offered = (sessions.value ?? []).filter(
    (other) =>
      other.id !== session.id &&
      !other.archived &&
      other.state !== "stale" &&
      !links.some(({ listed }) => listed === other),
  );
  const chosen = offered.find(({ id }) => id === picked);

  return (
    <Dialog title={t("links.open")} onClose={onClose}>
      <p class="muted">{t("links.help", { title: session.title })}</p>
      {links.length > 0 && (
        <ul class="links" aria-label={t("links.open")}>
          {links.map(({ peer, listed }) => (
            <li key={peer.session}>
              <div>
                <p class="ellipsis">{(listed ?? peer).title}</p>
                <p class="footnote ellipsis">{listed ? whereIs(listed) : peer.host}</p>
              </div>
              <button
                type="button"
                class="button small"
                aria-label={t("links.unlinkFrom", { title: (listed ?? peer).title })}
                onClick={() => unlink(peer.session)}
              >
                {t("links.unlink")}
              </button>
            </li>
          ))}
        </ul>
      )}
      <label class="field">
        <span class="field-label">{t("links.other")}</span>
        <select class="input" value={chosen?.id ?? ""} onChange={(event) => setPicked(event.currentTarget.value)}>
          <option value="">{t(offered.length ? "links.choose" : "links.none")}</option>
          {offered.map((other) => (
            <option key={other.id} value={other.id}>
              {other.title} ({whereIs(other)})
            </option>
          ))}
        </select>
      </label>
      <Callout level="warning" text={t("links.power")} hint={t("links.limits")} />
      <ErrorText error={action.error} />
      <DialogActions close={t("links.done")}>
        <button
          type="button"
          class="button primary"
          disabled={!chosen || action.busy}
          onClick={() => chosen && link(chosen.id)}
        >
          {t("links.link")}
        </button>
      </DialogActions>
    </Dialog>
  );
}
