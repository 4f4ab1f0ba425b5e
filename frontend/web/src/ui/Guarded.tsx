import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { t } from "../i18n";
import { ErrorText } from "./action";

/** Keeps a registered component that throws from taking the page with it. */
export function Guarded({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary((thrown) => reportError(thrown));
  return error ? <ErrorText error={t("error.render")} /> : children;
}
