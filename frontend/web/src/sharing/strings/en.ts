const en = {
  "board.chip": "Task list {completed}/{total}",
  "board.title": "Shared task list",
  "board.status.pending": "Pending",
  "board.status.in_progress": "In progress",
  "board.status.completed": "Completed",
  "board.status.dropped": "Dropped",
  "published.note": "Private copy, opens in a sandbox",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
