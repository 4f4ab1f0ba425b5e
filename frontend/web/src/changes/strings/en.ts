const en = {
  "changes.title": "Changes",
  "changes.open": "Show changes",
  "changes.files": { one: "{count} file", other: "{count} files" },
  "changes.scope": "Changes of",
  "changes.session": "Whole session",
  "changes.turn": "Turn {number}",
  "changes.none": "No file has changed.",
  "changes.help": "Select a line's number to comment on it.",
  "changes.added": "New",
  "changes.deleted": "Deleted",
  "changes.renamed": "Renamed",
  "changes.binary": "Binary file",
  "changes.file": "Now an ordinary file",
  "changes.executable": "Now executable",
  "changes.symlink": "Symbolic link",
  "changes.openFile": "Open file",
  "changes.moreLines": { one: "Show more ({count} line left)", other: "Show more ({count} lines left)" },
  "changes.moreFiles": { one: "Show more ({count} file left)", other: "Show more ({count} files left)" },
  "changes.unlisted": { one: "{count} more file is not listed.", other: "{count} more files are not listed." },
  "changes.cut": "The rest of this diff is too long to show.",
  "changes.comment": "Comment on a line",
  "changes.commentLine": "Comment on line {line}",
  "changes.commentRemoved": "Comment on removed line {line}",
  "changes.commentText": "Comment",
  "changes.onLine": "About {path}, line {line}:",
  "changes.onRemoved": "About {path}, removed line {line}:",
  "changes.send": "Send to the agent",
  "changes.sent": "The comment was sent.",
  "changes.queued": "The comment was queued.",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
