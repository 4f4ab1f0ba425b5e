/** Shows the host's push messages. It handles no request and caches nothing, so the page is never stale. */

addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, body, tag, path } = event.data.json();
  event.waitUntil(
    registration.showNotification(title, { body, tag, data: path, icon: "icon-192.png", badge: "badge.png" }),
  );
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});

async function show(path) {
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = windows.find(({ url }) => url.startsWith(registration.scope));
  if (!page) return clients.openWindow(new URL(path, registration.scope));
  page.postMessage({ open: path });
  return page.focus();
}
