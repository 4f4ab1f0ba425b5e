const en = {
  "links.open": "Linked sessions",
  "links.help": "The agent of “{title}” can exchange messages with the sessions that you link to it.",
  "links.other": "Session to link",
  "links.choose": "Choose a session",
  "links.none": "There is no other session",
  "links.power": "Each agent can start turns in the other, which acts with its own permissions.",
  "links.limits": "Neither can approve a request, change a setting or read the other's chat.",
  "links.link": "Link",
  "links.unlink": "Unlink",
  "links.unlinkFrom": "Unlink {title}",
  "links.done": "Done",
  "sender.peer": "From a linked agent, {agent} on {host}:",
  "sender.parent": "From the parent agent, {agent} on {host}:",
  "sender.child": "From a child agent, {agent} on {host}:",
  "waiting.batch": {
    one: "{count} notification from Outrider goes shortly",
    other: "{count} notifications from Outrider go shortly",
  },
  "waiting.tool_call": {
    one: "{count} notification from Outrider waits for a tool call",
    other: "{count} notifications from Outrider wait for a tool call",
  },
  "waiting.turn_end": {
    one: "{count} notification from Outrider waits for the turn to end",
    other: "{count} notifications from Outrider wait for the turn to end",
  },
  "waiting.prompt": {
    one: "{count} notification from Outrider goes with your next prompt",
    other: "{count} notifications from Outrider go with your next prompt",
  },
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
