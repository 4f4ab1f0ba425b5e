import { CopyButton } from "./CopyButton";

/** Something to run in a terminal. */
export function Command({ text }: { text: string }) {
  return (
    <p class="command">
      <code>{text}</code>
      <CopyButton text={() => text} />
    </p>
  );
}
