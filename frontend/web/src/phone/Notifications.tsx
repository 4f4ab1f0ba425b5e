import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { toast } from "../ui/overlays";
import { readPush, saveSubscription, turnOff, turnOn } from "./push";
import { worker } from "./worker";

export function Notifications() {
  const [found, setFound] = useState<{ registration?: ServiceWorkerRegistration }>();
  useEffect(() => void worker.then((registration) => setFound({ registration })), []);
  const manager = found?.registration?.pushManager;
  return (
    <div class="phone-section">
      <p class="muted">{t("push.help")}</p>
      {manager ? (
        <Switch manager={manager} />
      ) : (
        found && (
          <Callout
            level="info"
            text={t(isSecureContext && !("PushManager" in window) ? "push.install" : "push.untrusted")}
          />
        )
      )}
    </div>
  );
}

function Switch({ manager }: { manager: PushManager }) {
  const [state, setState] = useState<Awaited<ReturnType<typeof readPush>>>();
  const action = useAction();
  const change = (work: () => Promise<unknown>) =>
    action.run(async () => {
      await work();
      setState(await readPush(manager));
    });

  async function refreshLabels() {
    const { subscription } = await readPush(manager);
    if (subscription) await saveSubscription(subscription);
  }
  useEffect(() => void change(refreshLabels), [t("push.kind.approval")]);

  async function sendTest() {
    await reply(api.POST("/api/v1/push/test"));
    toast(t("push.testSent"));
  }

  const subscription = state?.subscription;
  return (
    <>
      {state && (
        <div class="phone-actions">
          <button
            type="button"
            class="button"
            aria-busy={action.busy}
            onClick={() => change(() => (subscription ? turnOff(subscription) : turnOn(manager, state.key)))}
          >
            {t(subscription ? "push.turnOff" : "push.turnOn")}
          </button>
          {subscription && (
            <button type="button" class="button quiet" onClick={() => change(sendTest)}>
              {t("push.test")}
            </button>
          )}
        </div>
      )}
      {state?.failure && <Callout level="warning" text={t("push.failed")} hint={state.failure} />}
      <ErrorText error={action.error} />
    </>
  );
}
