const en = {
  "keeper.title": "Keeper",
  "keeper.pane": "Agent’s server",
  "keeper.help":
    "The keeper runs an agent’s own server when you first need it, for its forks, reverts and terminals. Switching it off ends the server and its terminals.",
  "keeper.allowOn": "Allow on {host}",
  "keeper.service": "{name}: {state}. It takes about {memory} MB while it runs.",
  "keeper.state.stopped": "not running",
  "keeper.state.starting": "starting",
  "keeper.state.running": "running",
  "keeper.state.silent": "not answering",
  "keeper.state.restarting": "restarting",
  "keeper.state.parked": "parked",
  "keeper.forcedOff": "OUTRIDER_KEEPER keeps it off on {host}.",
  "keeper.noService": "{name} has no server of its own.",
  "keeper.parked": "The server is parked.",
  "keeper.parkedHelp": "You can unpark it in the inbox.",
  "keeper.ask": "Run {name}’s server on {host}?",
  "keeper.isOff": "{name}’s server is switched off on {host}",
  "keeper.cost":
    "It runs in the background, and takes about {memory} MB of memory. The host keeps your answer, which you can change in Settings.",
  "keeper.allow": "Allow",
  "keeper.decline": "Keep it off",
  "keeper.waiting": "Waiting for the server…",
  "keeper.prompts": "Prompts",
  "keeper.questions": "Pending questions",
  "keeper.todos": "Todos",
  "keeper.children": "Sub-agents",
  "keeper.terminals": "Terminals",
  "keeper.configuration": "Configuration, without credentials",
  "keeper.noDiffs": "The agent recorded no changes.",
  "keeper.fork": "Fork",
  "keeper.forkHere": "Fork before this",
  "keeper.revert": "Revert",
  "keeper.revertHere": "Revert to before this",
  "keeper.reverted": "Reverted",
  "keeper.revertHelp":
    "Unlike a rewind, this deletes the turns for good with your next prompt. Until then you can take it back.",
  "keeper.unrevert": "Take back",
  "keeper.unrevertHelp": "The turns come back. Edits made in this folder since the revert may be overwritten.",
  "keeper.changesFiles": "These files change now: {files}",
  "keeper.changesNothing": "The agent has recorded no file to change.",
  "keeper.staged": "Revert staged",
  "keeper.stagedHelp": "The next prompt deletes the reverted turns. Any files that it changed are shown here.",
  "keeper.terminal": "Server terminal",
  "keeper.newTerminal": "New terminal",
  "keeper.endTerminal": "End terminal",
  "keeper.endHelp": "This ends its shell. Closing the tab leaves it running.",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
