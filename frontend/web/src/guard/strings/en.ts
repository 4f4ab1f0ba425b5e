const en = {
  "guard.command": "Limits…",
  "guard.title": "Limits of this session",
  "guard.limit.memory_mb": "Stop above memory (MB)",
  "guard.limit.processes": "Stop above processes",
  "guard.limit.open_files": "Stop above open files",
  "guard.limit.spool_mb": "Suspend above unread output (MB)",
  "guard.limit.cpu_percent": "Warn above CPU (%)",
  "guard.limit.cpu_seconds": "Warn after high CPU for (s)",
  "guard.help":
    "An empty field takes the host's setting, and a limit of 0 is no limit. A session that threatens its host is stopped all the same.",
  "guard.save": "Save",
  "guard.saveAndUnpark": "Save and unpark",
  "guard.parked": "Parked",
  "guard.parkedHelp": "The guard stopped this session three times in an hour. It takes no prompt until you unpark it.",
  "guard.helperParked": "The helper {name} is parked",
  "guard.unpark": "Unpark",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
