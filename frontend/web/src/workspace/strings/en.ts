const en = {
  "workspace.more": "More",
  "workspace.sessionMenu": "Session actions",
  "workspace.dismiss": "Dismiss",
  "workspace.loadFailed": "This part of the page could not be loaded. Check the connection and reload.",

  "workspace.skip": "Skip to the view",
  "layout.tabs": "Tabs",
  "layout.menu": "Tabs and splits",
  "layout.resize": "Resize the split",
  "layout.splitRight": "Split right",
  "layout.splitDown": "Split down",
  "layout.move": "Move tab to the next split",
  "layout.close": "Close tab",
  "layout.closeOthers": "Close other tabs",
  "layout.closeGroup": "Close split",
  "layout.nextTab": "Next tab",
  "layout.previousTab": "Previous tab",
  "layout.nextGroup": "Go to the next split",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
