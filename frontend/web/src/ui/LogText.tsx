import { useLayoutEffect, useRef } from "preact/hooks";
import "./output.css";

const NEAR_END_PX = 8;

/** Text that grows. It stays at its end unless the person has scrolled away. */
export function LogText({ label, text }: { label: string; text: string }) {
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  return (
    <div class="output">
      <pre
        ref={box}
        role="log"
        aria-live="off"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          follows.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
        }}
      >
        {text}
      </pre>
    </div>
  );
}
