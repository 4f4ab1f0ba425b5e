const en = {
  "agentSettings.title": "Agent settings",
  "agentSettings.none": "This agent has reported no settings.",
  "agentSettings.apply": "Apply",
  "agentSettings.close": "Close",
  "agentSettings.model": "Model",
  "agentSettings.effort": "Effort",
  "agentSettings.mode": "Permission mode",
  "agentSettings.plan": "Plan mode",
  "agentSettings.applies.now": "Applies now",
  "agentSettings.applies.next_turn": "Applies next turn",
  "agentSettings.applies.restart": "Applies on restart",
  "agentSettings.unreported": "The agent's default",
  "agentSettings.unasking": "{label} (acts without asking)",
  "agentSettings.warning": "In this mode the agent acts without asking you.",
  "agentSettings.other": "Another value…",
  "agentSettings.otherOf": "Another value for {name}",
  "agentSettings.effective": "In effect: {value}",
  "agentSettings.pending": "Waiting: {value}",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
