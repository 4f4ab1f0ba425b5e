const en = {
  "context.title": "Context",
  "context.compact": "Compact context",
  "context.help":
    "Compacting replaces what the agent remembers of this conversation with a summary. The chat keeps every word.",
  "context.unsupported": "This agent offers no way to compact its context.",
  "context.memoryFiles": "Memory files",
  "context.memory": "Memory",
  "compaction.open": "Compacting the context",
  "compaction.done": "Context compacted",
  "compaction.auto": "Compacted automatically",
  "compaction.failed": "Compaction failed",
  "compaction.interrupted": "Compaction was interrupted",
  "compaction.no_result": "Compaction ended with no result",
  "compaction.counts": "{before} → {after} tokens",
  "compaction.before": "from {before} tokens",
  "compaction.noSummary": "The agent has shown no summary.",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
