const en = {
  "tasks.chip": { one: "{count} task", other: "{count} tasks" },
  "tasks.title": "Running tasks",
  "tasks.none": "No task is running.",
  "tasks.inBackground": "In the background",
  "tasks.awaited": "The agent is waiting for it",
  "tasks.background": "Run in background",
  "tasks.stop": "Stop task",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
