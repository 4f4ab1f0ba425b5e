const en = {
  "handoff.start": "Hand off",
  "handoff.help": "A new session continues from a digest of this one, which is kept.",
  "handoff.placeholder": "With none, the agent says where the work stands.",
  "handoff.label": "Handoff",
  "handoff.from": "Continues from a digest of a conversation with {agent} on {host}.",
  "handoff.noFiles": "Files are not carried from {host} to another host.",
  "handoff.digest": "The digest",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
