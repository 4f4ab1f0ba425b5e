const en = {
  "inbox.title": "Inbox",
  "inbox.count": { one: "{count} thing needs you", other: "{count} things need you" },
  "inbox.more": "{count} more to come",
  "inbox.empty": "Nothing needs you",
  "inbox.emptyHelp": "Approvals, questions, failures and finished turns from every host appear here.",
  "inbox.approval": "Approval",
  "inbox.question": "Question",
  "inbox.failure": "Failed",
  "inbox.budget": "Budget",
  "inbox.guard": "Guard",
  "inbox.finished": "Finished",
  "inbox.silent": "{host} does not answer. You can deal with this when it is back.",
  "inbox.reply": "Reply",
  "inbox.send": "Send",
  "inbox.dismiss": "Dismiss",
  "inbox.dismissAll": "Dismiss all",
  "inbox.keys": "Keys",
  "inbox.key.move": "move",
  "inbox.key.allow": "allow",
  "inbox.key.always": "always",
  "inbox.key.deny": "deny",
  "inbox.key.reply": "reply",
  "inbox.key.dismiss": "dismiss",
  "inbox.key.open": "open",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
