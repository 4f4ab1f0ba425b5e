const en = {
  "quota.title": "Quota",
  "quota.source": "As the agents last reported it",
  "quota.empty": "Nothing is known yet",
  "quota.emptyHelp": "An account appears here once an agent has used it. Outrider asks no vendor.",
  "quota.chip": "{used} of quota",
  "quota.none": "No quota left",
  "quota.window": "{name} window",
  "quota.used": "{used} used",
  "quota.unknown": "Unknown",
  "quota.noWindows": "Use unknown: its agent has reported no limits.",
  "quota.resets": "Resets {time}",
  "quota.resetUnknown": "Reset unknown",
  "quota.hasReset": "Has reset since",
  "quota.readNow": "read just now",
  "quota.readAgo": "read {age} ago",
  "quota.seenAt": "Last seen {time}",
  "quota.runsOut": "At this pace it runs out around {time}",
  "quota.trouble.quota_spent": "The quota is spent.",
  "quota.trouble.credit_spent": "No credit is left, and waiting will not bring any.",
  "quota.trouble.rate_limited": "The provider limited requests for a moment.",
  "quota.trouble.overloaded": "The provider failed or was overloaded.",
  "quota.trouble.unauthorized": "The provider refused the credentials.",
  "quota.trouble.not_logged_in": "The agent is not logged in.",
  "quota.waiting": "Waiting for quota",
  "quota.continuesAt": "Continues by itself: {time}",
  "quota.retriesAt": "No reset is known. Next try: {time}",
  "quota.tryNow": "Try now",
  "quota.sentByOutrider": "Sent by Outrider",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
