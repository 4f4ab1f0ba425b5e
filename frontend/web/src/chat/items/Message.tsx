import { contentUrl } from "../../files/api";
import { fileUrl, nameOf } from "../../files/urls";
import { t } from "../../i18n";
import { Markdown } from "../../markdown/Markdown";
import { PublishedFile } from "../../sharing";
import { Icon } from "../../ui/Icon";
import { Link } from "../../ui/Link";
import { useRelativePath } from "../../ui/paths";
import type { ItemProps } from "../renderers";

/** What an agent addressed to the person, as opposed to what it says while it works. */
export function Message({ item: { text, files, published }, session }: ItemProps<"message">) {
  return (
    <div class="message-card">
      <p class="footnote">{t("message.title")}</p>
      {text && <Markdown text={text} streaming={false} />}
      {published && <PublishedFile session={session} file={published} />}
      {files.map((path) => (
        <SentFile key={path} session={session} path={path} />
      ))}
    </div>
  );
}

function SentFile({ session, path }: { session: string; path: string }) {
  const inside = useRelativePath(path);
  return (
    <div class="sent-file">
      <Icon name="attach" />
      {inside === path ? (
        <p>
          <code>{path}</code> <span class="footnote">{t("message.outside")}</span>
        </p>
      ) : (
        <>
          <Link to={fileUrl(session, inside)}>{inside}</Link>
          <a class="button quiet square" href={contentUrl(session, inside)} download>
            <Icon name="download" label={t("message.download", { name: nameOf(inside) })} />
          </a>
        </>
      )}
    </div>
  );
}
