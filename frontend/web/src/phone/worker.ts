import { open } from "../router";
import { SERVICE_WORKER } from "../trustedTypes";

/** Nothing where the browser allows no service worker: on plain HTTP, or with a certificate that it does not trust. */
export const worker: Promise<ServiceWorkerRegistration | undefined> = register().catch(() => undefined);

async function register() {
  navigator.serviceWorker.onmessage = ({ data }) => open(data.open); // a notification was clicked
  await navigator.serviceWorker.register(SERVICE_WORKER);
  return navigator.serviceWorker.ready;
}
