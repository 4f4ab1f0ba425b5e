import { apiUrl } from "../api/client";
import type { Published } from "../api/types";
import { t } from "../i18n";
import { Icon } from "../ui/Icon";

/** It opens in a tab of its own, so the page's policy need not allow frames. */
export function PublishedFile({ session, file: { id, name } }: { session: string; file: Published }) {
  const url = apiUrl(`sessions/${session}/published/${id}/${encodeURIComponent(name)}`);
  return (
    <div class="sent-file">
      <Icon name="attach" />
      <p>
        <a href={url} target="_blank" rel="noopener noreferrer">
          {name}
        </a>{" "}
        <span class="footnote">{t("published.note")}</span>
      </p>
      <a class="button quiet square" href={url} download>
        <Icon name="download" label={t("message.download", { name })} />
      </a>
    </div>
  );
}
