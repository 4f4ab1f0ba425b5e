import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Workflow, WorkflowTask } from "../api/types";
import { t } from "../i18n";
import { harnessName } from "../state/harnesses";
import { ParentLink } from "../subagents";
import { Card } from "../subagents/Card";
import { ErrorText, useAction } from "../ui/action";
import { Confirm } from "../ui/Confirm";
import { showOverlay } from "../ui/overlays";
import { Pane } from "../views/Pane";
import { Details } from "./Details";
import { Graph, needsInWords } from "./Graph";
import { RunById } from "./RunById";
import { LOOKS, nameOf, progressOf, StateLabel } from "./states";
import { useGraph } from "./useGraph";

const UNSUCCESSFUL = ["partial", "failed", "timed_out", "cancelled"] as const;

export function WorkflowView({ workflow }: { workflow: string }) {
  return <OfWorkflow key={workflow} id={workflow} />;
}

function OfWorkflow({ id }: { id: string }) {
  const { value, error } = useGraph(id);
  const [chosen, setChosen] = useState<string>();
  const task = value?.tasks.find(({ key }) => key === chosen);
  const parent = value?.workflow.parent;
  return (
    <Pane title={value?.workflow.title ?? t("workflows.workflow")} subtitle={id}>
      {parent && <ParentLink parent={parent.session} />}
      <div class="workflow-scroller">
        <ErrorText error={error} />
        {value && <Summary workflow={value.workflow} />}
        {value && <Graph tasks={value.tasks} chosen={chosen} onChoose={setChosen} />}
      </div>
      {task && (
        <Details key={task.key} onClose={() => setChosen(undefined)}>
          <TaskCard task={task} />
        </Details>
      )}
    </Pane>
  );
}

function Summary({ workflow }: { workflow: Workflow }) {
  const action = useAction();
  const params = { path: { workflow: workflow.id } };
  const retry = () =>
    action.run(() => reply(api.POST("/api/v1/workflows/{workflow}/retry", { params, body: { keys: [] } })));
  const cancel = () =>
    showOverlay((close) => (
      <Confirm
        title={t("workflows.cancelTitle")}
        help={t("workflows.cancelHelp")}
        verb={t("workflows.cancel")}
        act={() => reply(api.POST("/api/v1/workflows/{workflow}/cancel", { params }))}
        onClose={close}
      />
    ));
  return (
    <div class="workflow-summary">
      <p role="status">
        <StateLabel state={workflow.state} />
        <span class="footnote">{progressOf(workflow)}</span>
      </p>
      {workflow.state !== "cancelling" && UNSUCCESSFUL.some((state) => workflow.counts[state]) && (
        <button type="button" class="button small" onClick={retry}>
          {t("workflows.retry")}
        </button>
      )}
      {workflow.state === "running" && (
        <button type="button" class="button small" aria-haspopup="dialog" onClick={cancel}>
          {t("workflows.cancel")}
        </button>
      )}
      <ErrorText error={action.error} />
    </div>
  );
}

function TaskCard({ task }: { task: WorkflowTask }) {
  if (task.attempts > task.retried) return <RunById id={task.run} />;
  return (
    <Card
      title={task.title}
      state={nameOf(task.state)}
      tone={LOOKS[task.state][0]}
      facts={[harnessName(task), task.needs.length > 0 && needsInWords(task)]}
    >
      {task.problem && <p>{task.problem}</p>}
    </Card>
  );
}
