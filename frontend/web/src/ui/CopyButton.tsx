import { useEffect, useState } from "preact/hooks";
import { t } from "../i18n";
import { Icon } from "./Icon";

const FEEDBACK_MS = 1_500;

export function CopyButton({ text }: { text: () => string }) {
  const [label, setLabel] = useState<"app.copy" | "app.copied" | "app.copyFailed">("app.copy");
  useEffect(() => {
    if (label === "app.copy") return;
    const timer = setTimeout(() => setLabel("app.copy"), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [label]);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text());
      setLabel("app.copied");
    } catch {
      setLabel("app.copyFailed"); // Browsers offer no clipboard on plain HTTP to another machine.
    }
  }
  return (
    <button type="button" class="button quiet small" onClick={copy}>
      <Icon name={label === "app.copied" ? "check" : "copy"} />
      {t(label)}
    </button>
  );
}
