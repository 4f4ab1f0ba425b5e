const en = {
  "subagent.open": "Open",
  "subagent.whole": "Show all",
  "subagent.asks": "Needs you",
  "subagent.background": "in the background",
  "subagent.parent": "Started by {title}",
  "subagent.work": "The sub-agent's work",
  "subagent.task": "Task",
  "subagent.status.open": "Running",
  "subagent.status.done": "Completed",
  "subagent.status.failed": "Failed",
  "subagent.status.denied": "Denied",
  "subagent.status.interrupted": "Stopped",
  "subagent.status.no_result": "No result received",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
