import type { Diff } from "../api/types";
import { Linkified } from "../chat/linkifiers";
import { useClip } from "./clip";
import { Icon } from "./Icon";
import { useRelativePath } from "./paths";
import "./output.css";

const [CLIP_CHARACTERS, CLIP_LINES] = [20_000, 200];
const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** Text of any size, exactly as it is. */
export function Output({ text }: { text: string }) {
  const [shown, more] = useClip(text, CLIP_CHARACTERS, CLIP_LINES);
  return (
    <div class="output">
      <pre>{shown}</pre>
      {more}
    </div>
  );
}

export function Diffs({ diffs }: { diffs: readonly Diff[] }) {
  return (
    <>
      {diffs.map((diff, index) => (
        <FileDiff key={index} {...diff} />
      ))}
    </>
  );
}

function FileDiff({ path, patch }: Diff) {
  const name = useRelativePath(path);
  const [shown, more] = useClip(patch, CLIP_CHARACTERS, CLIP_LINES);
  return (
    <figure class="output diff">
      <figcaption title={path}>
        <Icon name="read" />
        <Linkified source="diff" text={path} line={Number(/^@@ -\S+ \+(\d+)/.exec(patch)?.[1]) || undefined}>
          {name}
        </Linkified>
      </figcaption>
      <pre>
        {shown.split("\n").map((line, index) => (
          <span key={index} class={LINE_KINDS[line.charAt(0)]}>
            {line}
          </span>
        ))}
      </pre>
      {more}
    </figure>
  );
}
