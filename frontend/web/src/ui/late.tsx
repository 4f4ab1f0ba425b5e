import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { t } from "../i18n";
import { ErrorText } from "./action";

/** A component whose code is fetched when it is first shown or, if it is `urgent` then, once the page has loaded. */
export function late<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  { urgent = false } = {},
): ComponentType<Props> {
  const loaded = signal<ComponentType<Props>>();
  let asked = false;
  async function fetchCode() {
    if (asked) return;
    asked = true;
    loaded.value = await load().catch(() => Failed);
  }
  if (urgent) addEventListener("load", fetchCode);
  return (props) => {
    void fetchCode();
    const Loaded = loaded.value;
    return Loaded ? <Loaded {...props} /> : null;
  };
}

function Failed() {
  return <ErrorText error={t("workspace.loadFailed")} />;
}
