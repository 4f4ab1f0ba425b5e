import { useEffect, useMemo } from "preact/hooks";
import { api, reply } from "../api/client";
import type { WorkflowTask } from "../api/types";
import { usePolled } from "../state/polling";

const PAUSE_MS = 250;
const WAIT_SECONDS = 20;

/** Each request waits at the server for a change, and brings only the tasks that it touched. */
export function useGraph(id: string) {
  const seen = useMemo(() => ({ after: 0, tasks: new Map<string, WorkflowTask>(), left: new AbortController() }), [id]);
  useEffect(() => () => seen.left.abort(), [seen]); // a browser has only six connections to spare
  async function load() {
    const params = { path: { workflow: id }, query: { after: seen.after, wait: WAIT_SECONDS } };
    const { signal } = seen.left;
    const { workflow, tasks } = await reply(api.GET("/api/v1/workflows/{workflow}", { params, signal }));
    seen.after = workflow.revision;
    for (const task of tasks) seen.tasks.set(task.key, task);
    return { workflow, tasks: [...seen.tasks.values()] };
  }
  return usePolled(load, PAUSE_MS, [id]);
}
