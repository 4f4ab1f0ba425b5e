const en = {
  "stored.title": "History",
  "stored.subtitle": "Conversations in your agents' own stores",
  "stored.welcome": "Continue a conversation",
  "stored.all": "See all",
  "stored.orNew": "Or start a new one",
  "stored.anyHost": "All hosts",
  "stored.anyAgent": "All agents",
  "stored.project": "Project folder",
  "stored.wholePath": "No folder in the list has that name. Give its whole path.",
  "stored.none": "Conversations that your agents have outside Outrider appear here.",
  "stored.noMatch": "No conversation matches.",
  "stored.store": "{agent} on {host}",
  "stored.others": "and {count} more",
  "stored.gap.scanning": "Still being read: {stores}",
  "stored.gap.no_answer": "No answer from {stores}, so conversations may be missing.",
  "stored.gap.unreadable": "Could not be read: {stores}",
  "stored.label": "Read from {agent}'s own store",
  "stored.external": "Another process is writing this conversation.",
  "stored.externalHelp": "You are following it read-only. Continue in a copy, or here once that process ends.",
  "stored.gone": "The folder {cwd} is gone from {host}.",
  "stored.goneHelp": "To continue, put it back, or hand the conversation off to another folder.",
  "stored.flaws": "Some of what is stored cannot be shown",
  "stored.flaw.corrupt": "Files of {store} that cannot be read: {count}",
  "stored.flaw.unknown_records": "Unknown kinds of record in {store}: {count}",
  "stored.perhapsAway": "It may be stored on a host that is unreachable. If so, it appears when that host is back.",
  "state.external": "Open elsewhere",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
