const en = {
  "worktree.use": "Work in a new git worktree",
  "worktree.useHelp": "The agent gets its own branch and files, from the last commit. Your own files stay as they are.",
  "worktree.branch": "Branch",
  "worktree.removed": "Worktree removed",
  "worktree.remove": "Remove worktree",
  "worktree.removeHelp":
    "This deletes the worktree's folder, ignored files included. The session cannot resume afterwards.",
  "worktree.clean": "It holds no uncommitted or unmerged work.",
  "worktree.uncommitted": {
    one: "{count} uncommitted file will be lost:",
    other: "{count} uncommitted files will be lost:",
  },
  "worktree.unmerged": {
    one: "{count} commit is not merged, so the branch is kept:",
    other: "{count} commits are not merged, so the branch is kept:",
  },
  "worktree.more": "and {count} more",
  "worktree.runs": "The agent still runs in this worktree. Close the session first.",
  "worktree.confirm": "Remove",
  "worktree.force": "Remove anyway",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
