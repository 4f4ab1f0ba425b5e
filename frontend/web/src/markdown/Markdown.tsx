import type { Token } from "marked";
import { Component } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { useClip } from "../ui/clip";
import { memo } from "../ui/memo";
import { type Chunk, type CodeToken, MarkdownStream, withReferences } from "./stream";
import { renderTokens } from "./tokens";
import "./markdown.css";

const CLIP_CHARACTERS = 500_000;
/** Chunks are drawn in sections, so that neither Preact nor the browser visits each of them for every token. */
const SECTION_CHUNKS = 16;

export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }) {
  const [shown, more] = useClip(text, CLIP_CHARACTERS);
  const chunks = useChunks(shown, streaming);
  return (
    <div class="markdown">
      {Array.from({ length: Math.ceil(chunks.length / SECTION_CHUNKS) }, (_, index) => (
        <Section
          key={index}
          chunks={chunks.slice(index * SECTION_CHUNKS, (index + 1) * SECTION_CHUNKS)}
          growing={streaming ? chunks.at(-1) : undefined}
        />
      ))}
      {more}
    </div>
  );
}

class Section extends Component<{ chunks: Chunk[]; growing?: Chunk }> {
  override shouldComponentUpdate({ chunks }: this["props"]) {
    return chunks.length !== this.props.chunks.length || chunks.some((chunk, at) => chunk !== this.props.chunks[at]);
  }
  override render({ chunks, growing }: this["props"]) {
    return (
      <div>
        {chunks.map((chunk, index) => (
          <Blocks key={index} chunk={chunk} growing={chunk === growing} />
        ))}
      </div>
    );
  }
}

const Blocks = memo(({ chunk, growing }: { chunk: Chunk; growing: boolean }) => (
  <div>
    {chunk.map((token, index) => (
      <Block key={index} token={token} growing={growing} />
    ))}
  </div>
));

/** The growing chunk is parsed anew for each token, though only its last block changes. */
class Block extends Component<{ token: Token; growing: boolean }> {
  override shouldComponentUpdate({ token, growing }: this["props"]) {
    const before = this.props.token;
    return !growing || token.raw !== before.raw || (token as CodeToken).earlier !== (before as CodeToken).earlier;
  }
  override render({ token }: this["props"]) {
    return renderTokens([token]);
  }
}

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
