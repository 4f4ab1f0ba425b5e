const en = {
  "workflows.runs": "Runs",
  "workflows.workflow": "Workflow",
  "workflows.workflows": "Workflows",
  "workflows.single": "Single runs",
  "workflows.none": "None yet. `outrider runs start FILE` starts one.",
  "workflows.noRuns": "None yet. Tasks that agents delegate appear here.",
  "workflows.progress": "{done} of {total} completed",
  "workflows.layer": "Stage {number}",
  "workflows.needs": "needs {keys}",
  "workflows.details": "Details",
  "workflows.retry": "Retry failed tasks",
  "workflows.cancel": "Cancel workflow",
  "workflows.cancelTitle": "Cancel this workflow?",
  "workflows.cancelHelp": "Its running tasks end, and no others start. Completed tasks keep their results.",
  "workflows.state.pending": "Not started",
  "workflows.state.cancelling": "Cancelling",
  "workflows.state.skipped": "Skipped",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
