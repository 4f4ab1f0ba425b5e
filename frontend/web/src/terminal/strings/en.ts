const en = {
  "terminal.mode": "Interface",
  "terminal.mode.chat": "Chat",
  "terminal.mode.terminal": "Terminal",
  "terminal.modeHelp": "The agent's own interface. Its questions are answered there, and do not reach the inbox.",
  "terminal.resume.chat": "Resume as chat",
  "terminal.resume.terminal": "Resume in terminal",
  "terminal.newShell": "New shell here",
  "terminal.noShell": "{host} offers no shell. Upgrade it.",
  "terminal.input": "Terminal input",
  "terminal.hint": "Shift+Esc leaves the terminal.",
  "terminal.ended": "This terminal has ended.",
  "terminal.lost": "Reconnecting to the terminal…",
  "terminal.lostHelp": "Its program runs on. What you type now is not sent.",
  "terminal.keys": "Terminal keys",
  "terminal.left": "Left arrow",
  "terminal.down": "Down arrow",
  "terminal.up": "Up arrow",
  "terminal.right": "Right arrow",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
