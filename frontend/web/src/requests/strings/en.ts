const en = {
  "request.asker": "Asked by {name}",
  "request.notWaiting": "The agent does not wait for this. Your answer goes to it as a prompt.",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
