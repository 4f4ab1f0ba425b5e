import { api, reply } from "../api/client";
import { t } from "../i18n";
import type { Source } from "./completion";
import { mentionAt, mentionOf } from "./editing";

/** Completes the name of a file in `cwd` after an `@`. */
export function mentions(host: string, cwd: string): Source {
  return {
    label: t("mention.list"),
    none: t("mention.none"),
    icon: "read",
    at: (text, caret) => (cwd ? mentionAt(text, caret) : undefined),
    async find(text) {
      const paths = await reply(api.GET("/api/v1/mentions", { params: { query: { host, cwd, text } } }));
      return paths.map((path) => ({
        text: mentionOf(path),
        title: path,
        name: path.slice(path.lastIndexOf("/") + 1),
        detail: path.slice(0, Math.max(0, path.lastIndexOf("/"))),
      }));
    },
  };
}
