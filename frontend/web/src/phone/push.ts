import { api, reply } from "../api/client";
import { t } from "../i18n";

export async function readPush(manager: PushManager) {
  const [status, own] = await Promise.all([reply(api.GET("/api/v1/push")), manager.getSubscription()]);
  return { ...status, subscription: own?.endpoint === status.endpoint ? own : null };
}

export async function turnOn(manager: PushManager, key: string): Promise<void> {
  if ((await Notification.requestPermission()) !== "granted") throw new Error(t("push.blocked"));
  await (await manager.getSubscription())?.unsubscribe(); // it may have expired, or be for another key
  const subscription = await manager.subscribe({ userVisibleOnly: true, applicationServerKey: key }).catch((cause) => {
    throw new Error(t("push.noService", { reason: cause.message }), { cause });
  });
  await saveSubscription(subscription);
}

/** The host words notifications with these labels, so they are in this browser's language. */
export async function saveSubscription(subscription: PushSubscription): Promise<void> {
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  const kinds = ["approval", "question", "failure", "finished", "guard", "budget", "job", "test"] as const;
  const labels = Object.fromEntries(kinds.map((kind) => [kind, t(`push.kind.${kind}`)]));
  await reply(api.PUT("/api/v1/push", { body: { endpoint: subscription.endpoint, keys: { p256dh, auth }, labels } }));
}

export async function turnOff(subscription: PushSubscription): Promise<void> {
  await reply(api.DELETE("/api/v1/push"));
  await subscription.unsubscribe();
}
