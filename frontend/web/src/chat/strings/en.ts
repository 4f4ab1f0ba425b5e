const en = {
  "chat.contextUsed": "Context used",
  "details.label": "Details of the message at {time}",
  "details.time": "Time",
  "details.requested": "Requested model",
  "details.model": "Effective model",
  "details.effort": "Effort",
  "details.account": "Account",
  "details.tokens": "Tokens in the turn",
  "group.execute": { one: "{count} command", other: "{count} commands" },
  "group.read": { one: "{count} read", other: "{count} reads" },
  "group.edit": { one: "{count} edit", other: "{count} edits" },
  "group.search": { one: "{count} search", other: "{count} searches" },
  "group.web": { one: "{count} web search", other: "{count} web searches" },
  "group.fetch": { one: "{count} fetch", other: "{count} fetches" },
  "group.image": { one: "{count} image", other: "{count} images" },
  "group.sleep": { one: "{count} sleep", other: "{count} sleeps" },
  "group.agent": { one: "{count} sub-agent", other: "{count} sub-agents" },
  "group.other": { one: "{count} tool call", other: "{count} tool calls" },
  "group.failed": "{count} failed",
  "group.unfinished": "{count} not done",
  "group.more": "Show more ({count} left)",
  "tool.results": { one: "{count} result", other: "{count} results" },
  "tool.steps": { one: "{count} step", other: "{count} steps" },
  "tool.left": "{time} left",
  "message.title": "For you",
  "message.outside": "Outside the session's folder, so it cannot be opened here.",
  "message.download": "Download {name}",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
