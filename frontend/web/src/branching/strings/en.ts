const en = {
  "rewind.title": "Rewind",
  "rewind.command": "Rewind…",
  "rewind.here": "Rewind to before this…",
  "rewind.promptMenu": "Rewind or fork here",
  "rewind.notEnded": "The turn must end first.",
  "rewind.before": "To just before",
  "rewind.turn": "Turn {turn}: {prompt}",
  "rewind.scope": "What to rewind",
  "rewind.scope.conversation": "Conversation",
  "rewind.scope.both": "Conversation and files",
  "rewind.scope.files": "Files only",
  "rewind.conversationHelp":
    "The agent forgets this turn and all after it. Files stay as they are. You can redo until the next turn.",
  "rewind.filesHelp":
    "The files are saved first, so Redo brings back your own edits too. Ignored files are left alone.",
  "rewind.comparing": "Comparing files…",
  "rewind.files": "Files",
  "rewind.changes": {
    one: "{count} file will change:",
    other: "{count} files will change:",
  },
  "rewind.noChanges": "No file will change.",
  "rewind.added": "Create",
  "rewind.deleted": "Delete",
  "rewind.modified": "Change",
  "rewind.leftAlone": "Leave",
  "redo.title": "Redo what was rewound",
  "redo.verb": "Redo",
  "redo.conversation": "The conversation was rewound to before turn {turn}.",
  "redo.both": "The conversation and the files were rewound to before turn {turn}.",
  "redo.files": "The files were rewound to before turn {turn}.",
  "redo.overwrites": "Changes made since the rewind will be lost.",
  "fork.title": "Fork",
  "fork.command": "Fork…",
  "fork.here": "Fork before this…",
  "fork.whole": "A new session starts with every turn that has ended.",
  "fork.before": "A new session starts with all that came before turn {turn}.",
  "fork.help": "This session stays as it is. Both work on the same files.",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
