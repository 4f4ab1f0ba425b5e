import type { ItemOf } from "../api/types";
import { Diffs, Output } from "../ui/Output";

/** What a request is about. A path that a diff already names is not said twice. */
export function Subject({ request: { text, diffs } }: { request: ItemOf<"request"> }) {
  return (
    <>
      {text && !diffs.some(({ path }) => path === text) && <Output text={text} />}
      <Diffs diffs={diffs} />
    </>
  );
}
