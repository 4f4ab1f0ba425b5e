export default {
  "worktree.use": "新しい git ワークツリーで作業する",
  "worktree.useHelp":
    "エージェントは最新のコミットから専用のブランチとファイルを持ちます。手元のファイルは変わりません。",
  "worktree.branch": "ブランチ",
  "worktree.removed": "ワークツリーは削除済み",
  "worktree.remove": "ワークツリーを削除",
  "worktree.removeHelp":
    "無視されたファイルも含め、ワークツリーのフォルダーを削除します。このセッションは再開できなくなります。",
  "worktree.clean": "未コミットや未マージの作業はありません。",
  "worktree.uncommitted": "未コミットのファイル {count} 件が失われます：",
  "worktree.unmerged": "コミット {count} 件が未マージのため、ブランチは残します：",
  "worktree.more": "ほか {count} 件",
  "worktree.runs": "エージェントがこのワークツリーで実行中です。先にセッションを閉じてください。",
  "worktree.confirm": "削除",
  "worktree.force": "それでも削除",
};
