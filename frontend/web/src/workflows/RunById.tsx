import { api, reply } from "../api/client";
import { usePolled } from "../state/polling";
import { RunCard } from "../subagents/RunCard";
import { ErrorText } from "../ui/action";

const REFRESH_MS = 1_000;

export function RunById({ id }: { id: string }) {
  const read = () => reply(api.GET("/api/v1/runs/{run}", { params: { path: { run: id } } }));
  const { value, error } = usePolled(read, REFRESH_MS, [id]);
  return (
    <>
      {value && <RunCard run={value} />}
      <ErrorText error={error} />
    </>
  );
}
