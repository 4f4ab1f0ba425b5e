const en = {
  "palette.title": "Command palette",
  "palette.search": "Find a command or a session",
  "palette.results": "Results",
  "keys.title": "Keyboard shortcuts",
  "keys.help": "Press Ctrl and comma together, let go, then press the second key. This also works in a terminal.",
  "keys.pending": "Press the next key, or ? for the list",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
