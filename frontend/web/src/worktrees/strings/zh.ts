export default {
  "worktree.use": "在新的 git 工作树中工作",
  "worktree.useHelp": "智能体从最新提交获得自己的分支和文件。你的文件保持不变。",
  "worktree.branch": "分支",
  "worktree.removed": "工作树已移除",
  "worktree.remove": "移除工作树",
  "worktree.removeHelp": "这将删除工作树的文件夹，包括被忽略的文件。之后无法恢复此会话。",
  "worktree.clean": "其中没有未提交或未合并的工作。",
  "worktree.uncommitted": "{count} 个未提交的文件将丢失：",
  "worktree.unmerged": "{count} 个提交尚未合并，因此保留分支：",
  "worktree.confirm": "移除",
  "worktree.force": "仍然移除",
};
