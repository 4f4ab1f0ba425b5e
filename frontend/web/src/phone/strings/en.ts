const en = {
  "push.title": "Notifications",
  "push.help":
    "Get a notification on this device for each new inbox item. It travels, encrypted, through your browser vendor's push service.",
  "push.turnOn": "Turn on notifications",
  "push.turnOff": "Turn off notifications",
  "push.test": "Send a test",
  "push.testSent": "A test notification is on its way.",
  "push.failed": "The latest notification was not delivered.",
  "push.blocked": "The browser did not allow notifications. Allow them in its settings for this site.",
  "push.noService": "The browser could not register with its push service: {reason}",
  "push.untrusted":
    "Notifications need HTTPS with a certificate that this device trusts, and a window that is not private.",
  "push.install":
    "This browser offers no push here. On an iPhone or iPad, choose Share, then Add to Home Screen, and open Outrider from there.",
  "push.kind.approval": "Needs your approval",
  "push.kind.question": "Has a question",
  "push.kind.failure": "Failed",
  "push.kind.job": "Job parked",
  "push.kind.budget": "Budget",
  "push.kind.guard": "Guard",
  "push.kind.finished": "Finished",
  "push.kind.test": "Notifications work",
  "devices.title": "Devices and logins",
  "devices.help": "Each of these can do everything that you can here.",
  "devices.current": "This browser",
  "devices.token": "Token",
  "devices.unnamed": "Unknown browser",
  "devices.created": "Added {date}",
  "devices.unused": "no use recorded",
  "devices.usedNow": "used just now",
  "devices.used": "used {age} ago",
  "devices.revoke": "Revoke",
  "devices.revokeNamed": "Revoke {name}",
  "devices.revokeTitle": "Revoke {name}?",
  "devices.revokeHelp": "It is logged out at once, and gets no more notifications. Agents go on working.",
  "devices.revokeOwnHelp": "This is the browser that you are using. You will need a new link to log in again.",
  "pair.title": "Pair a phone",
  "pair.help": "Scan this with the phone's camera. It logs one browser in, within 15 minutes.",
  "pair.qr": "QR code of the login link",
  "pair.loopback": "A phone cannot open this link: only the host's own machine reaches its address.",
  "pair.loopbackHint":
    "Serve on your network with `--listen 0.0.0.0:7433 --tls-self-signed`, or set `url` in config.toml to your proxy's address.",
  "pair.expired": "This link has expired.",
  "pair.renew": "Make a new link",
  "pair.arrived": "{name} is logged in.",
  "pair.paste": "Or paste a login link",
  "pair.logIn": "Log in",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
