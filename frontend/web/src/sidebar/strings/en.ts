const en = {
  "sidebar.filter": "Filter sessions",
  "sidebar.noMatch": "No session matches.",
  "sidebar.children": "Sub-agents",
  "sidebar.workflow": "Workflow",
  "sidebar.starred": "Starred",
  "sidebar.archived": "Archived",
  "sidebar.unread": "Unread",
  "sidebar.menu": "Actions for {title}",
  "sidebar.openBeside": "Open beside",
  "sidebar.rename": "Rename",
  "sidebar.renameTitle": "Rename session",
  "sidebar.title": "Title",
  "sidebar.star": "Star",
  "sidebar.unstar": "Remove star",
  "sidebar.seen": "Mark as read",
  "sidebar.archive": "Archive",
  "sidebar.unarchive": "Unarchive",
  "sidebar.wasArchived": "Archived “{title}”.",
  "sidebar.undo": "Undo",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
