const en = {
  "budget.title": "Budgets",
  "budget.command": "Budgets…",
  "budget.paused": "Paused by a budget",
  "budget.raise": "Change budget",
  "budget.none": "No budget is set.",
  "budget.add": "Add a budget",
  "budget.edit": "Edit {name}",
  "budget.remove": "Remove",
  "budget.save": "Save",
  "budget.for": "For",
  "budget.kind.day": "All work in a day",
  "budget.kind.project": "A project",
  "budget.kind.each": "Each session",
  "budget.kind.session": "This session",
  "budget.folder": "Folder",
  "budget.tokens": "Tokens",
  "budget.usd": "US dollars",
  "budget.warn": "Warn at (%)",
  "budget.daily": "Begin anew each day",
  "budget.zone": "Time zone",
  "budget.tokensOf": "{used} of {limit} tokens",
  "budget.usdOf": "{used} of {limit}",
  "budget.tokensEach": "{limit} tokens",
  "budget.unpriced": "Incomplete: {tokens} tokens have no price.",
  "budget.renews": "Begins anew at midnight in {zone}.",
  "budget.level.warning": "Nearly spent",
  "budget.level.spent": "Spent",
  "budget.needsLimit": "Give a limit in tokens, in dollars, or both.",
  "budget.help":
    "At 100% a session pauses, and its prompts wait. Cached tokens count too. Terminals and outside conversations count, but cannot be paused.",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
