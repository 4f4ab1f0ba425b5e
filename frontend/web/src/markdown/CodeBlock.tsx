import { useEffect, useRef, useState } from "preact/hooks";
import { CopyButton } from "../ui/CopyButton";
import { memo } from "../ui/memo";

type Highlight = (code: string) => string;

const RECOLOUR_MS = 250;

/** `info` is what follows the opening fence. */
export function CodeBlock({ parts, info }: { parts: readonly string[]; info: string }) {
  const language = /^[\w+#-]*/.exec(info)?.[0].toLowerCase() ?? "";
  const highlight = useHighlighter(language);
  return (
    <figure class="code">
      <figcaption>
        <span>{language}</span>
        <CopyButton text={() => parts.join("")} />
      </figcaption>
      <pre>
        {parts.map((part, index) => (
          <Part key={index} code={part} highlight={highlight} />
        ))}
      </pre>
    </figure>
  );
}

/** Colouring is slow, so it trails the stream, and the newest text is plain until it catches up. */
const Part = memo(({ code, highlight }: { code: string; highlight?: Highlight }) => {
  const latest = useRef(code);
  latest.current = code;
  const [coloured, setColoured] = useState({ code: "", html: "" });
  const behind = coloured.code !== code;
  useEffect(() => {
    if (!highlight || !behind) return;
    const colour = () => setColoured({ code: latest.current, html: highlight(latest.current) });
    const timer = setTimeout(colour, coloured.code ? RECOLOUR_MS : 0);
    return () => clearTimeout(timer);
  }, [highlight, behind, coloured]);

  const start = code.startsWith(coloured.code) ? coloured : { code: "", html: "" };
  return (
    <code>
      {/* The highlighter escapes the code, and DOMPurify leaves only its spans. */}
      <span dangerouslySetInnerHTML={{ __html: start.html }} />
      {code.slice(start.code.length)}
    </code>
  );
});

function useHighlighter(language: string): Highlight | undefined {
  const [loaded, setLoaded] = useState<{ language: string; highlight?: Highlight }>();
  useEffect(() => {
    if (!language) return;
    import("./highlight")
      .then(({ highlighterFor }) => setLoaded({ language, highlight: highlighterFor(language) }))
      .catch((error) => console.warn("Code stays uncoloured:", error));
  }, [language]);
  return loaded?.language === language ? loaded.highlight : undefined;
}
