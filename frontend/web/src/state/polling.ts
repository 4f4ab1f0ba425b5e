import { useEffect, useState } from "preact/hooks";

/** Calls `refresh` now, and then at this interval while the page is visible. Returns a function that ends it. */
export function poll(refresh: () => Promise<unknown>, intervalMs: number): () => void {
  let busy = false;
  async function tick() {
    if (busy || document.hidden) return;
    busy = true;
    await refresh();
    busy = false;
  }
  void tick();
  const timer = setInterval(tick, intervalMs);
  document.addEventListener("visibilitychange", tick);
  return () => {
    clearInterval(timer);
    document.removeEventListener("visibilitychange", tick);
  };
}

/** The latest answer of `load`, which outlasts a failure. It starts from nothing when one of `inputs` changes. */
export function usePolled<Value>(load: () => Promise<Value>, intervalMs: number, inputs: unknown[]) {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState<{ key?: string; value?: Value; error?: string }>({});
  useEffect(() => {
    let value: Value | undefined;
    let ended = false;
    const end = poll(async () => {
      let error: string | undefined;
      try {
        value = await load();
      } catch (failure) {
        error = (failure as Error).message;
      }
      if (!ended) setState({ key, value, error });
    }, intervalMs);
    return () => {
      ended = true;
      end();
    };
  }, [key, intervalMs]);
  return state.key === key ? state : {};
}
