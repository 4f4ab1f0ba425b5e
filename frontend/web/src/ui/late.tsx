import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { t } from "../i18n";
import { ErrorText } from "./action";

/** A component whose code is fetched when it is first shown. */
export function late<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const loaded = signal<ComponentType<Props>>();
  let asked = false;
  async function fetchCode() {
    asked = true;
    loaded.value = await load().catch(() => Failed);
  }
  return (props) => {
    if (!asked) fetchCode();
    const Loaded = loaded.value;
    return Loaded ? <Loaded {...props} /> : null;
  };
}

function Failed() {
  return <ErrorText error={t("workspace.loadFailed")} />;
}
