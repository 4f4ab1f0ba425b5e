const en = {
  "workspace.more": "More",
  "workspace.sessionMenu": "Session actions",
  "workspace.dismiss": "Dismiss",
  "workspace.loadFailed": "This part of the page could not be loaded. Check the connection and reload.",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
