const en = {
  "review.command": "Review code…",
  "review.title": "Review code",
  "review.what": "What to review",
  "review.tree": "Uncommitted changes",
  "review.base": "Changes against a branch",
  "review.commit": "One commit",
  "review.text": "Something else",
  "review.field.base": "Base branch",
  "review.field.commit": "Commit hash",
  "review.field.text": "Instructions",
  "review.unasking": "The reviewer runs commands without asking, inside the agent's sandbox.",
  "review.start": "Start review",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
