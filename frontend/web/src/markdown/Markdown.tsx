import { useMemo, useRef } from "preact/hooks";
import { useClip } from "../ui/clip";
import { memo } from "../ui/memo";
import { type Chunk, MarkdownStream, withReferences } from "./stream";
import { renderTokens } from "./tokens";
import "./markdown.css";

const CLIP_CHARACTERS = 500_000;

export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }) {
  const [shown, more] = useClip(text, CLIP_CHARACTERS);
  const chunks = useChunks(shown, streaming);
  return (
    <div class="markdown">
      {chunks.map((chunk, index) => (
        <Blocks key={index} chunk={chunk} />
      ))}
      {more}
    </div>
  );
}

const Blocks = memo(({ chunk }: { chunk: Chunk }) => <div>{renderTokens(chunk)}</div>);

function useChunks(text: string, streaming: boolean): Chunk[] {
  const parsed = useRef({ text: "", stream: new MarkdownStream() });
  return useMemo(() => {
    const before = parsed.current;
    const grew = text.slice(0, before.text.length) === before.text;
    const stream = grew ? before.stream.append(text.slice(before.text.length)) : new MarkdownStream().append(text);
    parsed.current = { text, stream };
    return streaming ? stream.chunks() : withReferences(stream.chunks(), text);
  }, [text, streaming]);
}
