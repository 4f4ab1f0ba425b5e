import type { ItemOf } from "../api/types";
import type { ItemProps } from "../chat/renderers";
import { t } from "../i18n";
import { Icon } from "../ui/Icon";
import "./shipping.css";

const ICONS = { commit: "commit", merge: "branch", push: "upload", pull_request: "branch" } as const;

export function describe({ action, commit, ref, text }: ItemOf<"git">): string {
  const short = commit.slice(0, 7);
  if (action === "commit") return t("ship.committed", { commit: short, subject: text });
  if (action === "merge") return t("ship.merged", { branch: text, into: ref });
  if (action === "push") return t("ship.pushed", { commit: short, ref });
  return t("ship.proposed", { branch: ref });
}

export function Mark({ item }: ItemProps<"git">) {
  return (
    <p class="git-mark">
      <Icon name={ICONS[item.action]} />
      <span>
        {describe(item)}{" "}
        {/^https?:\/\//.test(item.url) && (
          <a href={item.url} target="_blank" rel="noopener noreferrer">
            {item.url}
          </a>
        )}{" "}
        <span class="muted">· {t(`ship.by.${item.by}`)}</span>
      </span>
    </p>
  );
}
