const en = {
  "ship.commit": "Commit",
  "ship.merge": "Merge",
  "ship.push": "Push",
  "ship.hide": "Hide",
  "ship.commitFiles": { one: "Commit {count} file", other: "Commit {count} files" },
  "ship.commitHelp": "The ticked files are committed to {branch}, as they are on disk.",
  "ship.clean": "There is nothing to commit.",
  "ship.message": "Commit message",
  "ship.allFiles": "All files",
  "ship.added": "new",
  "ship.modified": "changed",
  "ship.deleted": "deleted",
  "ship.leftBehind": {
    one: "{count} uncommitted file is not included.",
    other: "{count} uncommitted files are not included.",
  },
  "ship.mergeHelp": "This merges {branch} into {into}, in {folder}.",
  "ship.mergeSafe": "If there is a conflict, or that folder has uncommitted changes, nothing is changed.",
  "ship.noBranch": "{folder} is on no branch.",
  "ship.noRemote": "This branch has no remote to push to. Add one called origin.",
  "ship.pushHelp": "This pushes {branch} to {remote}, never by force.",
  "ship.upToDate": "The remote already has this branch as it is.",
  "ship.propose": "Open a pull request with gh",
  "ship.proposeHelp": "With no title, it is filled in from the commits. The base is by default the repository's own.",
  "ship.pushAndOpen": "Push and open",
  "ship.title": "Title",
  "ship.body": "Description",
  "ship.base": "Base branch",
  "ship.draft": "As a draft",
  "ship.committed": "Committed {commit}: {subject}",
  "ship.merged": "Merged {branch} into {into}",
  "ship.pushed": "Pushed {commit} to {ref}",
  "ship.proposed": "Opened a pull request for {branch}",
  "ship.by.person": "by you",
  "ship.by.turn": "during the turn",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
