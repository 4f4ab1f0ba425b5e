import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Pairing } from "../api/types";
import { t } from "../i18n";
import { now } from "../state/clock";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Command } from "../ui/Command";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";

const POLL_MS = 1_500;

export function PairDialog({ onPaired, onClose }: { onPaired(): void; onClose(): void }) {
  const [pairing, setPairing] = useState<Pairing>();
  const making = useAction();
  const make = () => making.run(async () => setPairing(await reply(api.POST("/api/v1/logins/pairing"))));
  useEffect(() => void make(), []);
  const arrived = useArrival(pairing, onPaired);
  const expired = !arrived && pairing && now.value > pairing.expires;

  return (
    <Dialog title={t("pair.title")} onClose={onClose}>
      {arrived ? (
        <p class="paired" role="status">
          <Icon name="done" />
          {t("pair.arrived", { name: arrived })}
        </p>
      ) : expired ? (
        <p class="muted">{t("pair.expired")}</p>
      ) : (
        pairing && <Offer pairing={pairing} />
      )}
      <ErrorText error={making.error} />
      <form method="dialog" class="dialog-actions">
        {expired && (
          <button type="button" class="button" onClick={make}>
            {t("pair.renew")}
          </button>
        )}
        <button type="submit" class={arrived ? "button primary" : "button"}>
          {t(arrived ? "app.done" : "app.close")}
        </button>
      </form>
    </Dialog>
  );
}

function Offer({ pairing }: { pairing: Pairing }) {
  return (
    <div class="phone-section pairing">
      {pairing.loopback_only ? (
        <Callout level="warning" text={t("pair.loopback")} hint={t("pair.loopbackHint")} />
      ) : (
        <>
          <p class="muted">{t("pair.help")}</p>
          <QrCode rows={pairing.qr} />
        </>
      )}
      <Command text={pairing.url} />
    </div>
  );
}

/** Black on white in either theme, which every scanner reads. */
function QrCode({ rows }: { rows: string[] }) {
  const runs = rows.flatMap((row, y) =>
    Array.from(row.matchAll(/1+/g), ({ 0: run, index }) => `M${index} ${y}h${run.length}v1H${index}z`),
  );
  return (
    <svg class="qr" viewBox={`0 0 ${rows.length} ${rows.length}`} role="img" aria-label={t("pair.qr")}>
      <rect width="100%" height="100%" fill="white" />
      <path d={runs.join("")} fill="black" />
    </svg>
  );
}

/** The name of a browser that has logged in since the link was made. */
function useArrival(pairing: Pairing | undefined, onArrival: () => void): string | undefined {
  const [name, setName] = useState<string>();
  useEffect(() => {
    if (!pairing || name) return;
    const timer = setInterval(async () => {
      const logins = await reply(api.GET("/api/v1/logins")).catch(() => []); // the page already says when it is offline
      const login = logins.find(({ kind, created }) => kind === "browser" && created >= pairing.created);
      if (!login) return;
      setName(login.name || t("devices.unnamed"));
      onArrival();
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [pairing, name]);
  return name;
}
