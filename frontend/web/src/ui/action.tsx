import { useRef, useState } from "preact/hooks";
import { Icon } from "./Icon";

export interface Action {
  busy: boolean;
  error?: string;
  /** Does nothing while an earlier run is under way. */
  run(work: () => Promise<unknown>): Promise<void>;
}

/** The progress and the failure of something that the person asked for. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  const running = useRef(false);
  async function run(work: () => Promise<unknown>) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: (error as Error).message });
    } finally {
      running.current = false;
    }
  }
  return { ...state, run };
}

const bringIntoView = (element: Element | null) => element?.scrollIntoView({ block: "nearest" });

/** `reveal` is for the end of a form, which may lie out of sight. */
export function ErrorText({ error, reveal }: { error?: string; reveal?: boolean }) {
  return error ? (
    <p class="error-text" role="alert" ref={reveal ? bringIntoView : undefined}>
      <Icon name="alert" />
      <span>{error}</span>
    </p>
  ) : null;
}
