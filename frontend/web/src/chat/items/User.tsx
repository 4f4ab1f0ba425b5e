import { useState } from "preact/hooks";
import { api, ofSession, promptImageUrl, reply } from "../../api/client";
import { RetryId } from "../../api/ids";
import { downloadImage } from "../../api/images";
import { t } from "../../i18n";
import { ErrorText, useAction } from "../../ui/action";
import { useClip } from "../../ui/clip";
import type { ItemProps } from "../renderers";

export function User({ item, session }: ItemProps<"user">) {
  const [text, more] = useClip(item.text, 4_000, 40);
  const images = item.images.map((_, index) => promptImageUrl(session, item.prompt_id, index));
  return (
    <div class="prompt" data-delivery={item.delivery}>
      {images.length > 0 && (
        <div class="prompt-images">
          {images.map((url, index) => (
            <a key={url} href={url} target="_blank" rel="noopener">
              <img class="thumbnail" src={url} alt={t("user.image", { number: index + 1 })} loading="lazy" />
            </a>
          ))}
        </div>
      )}
      {text && (
        <div class="bubble">
          <p class="verbatim">{text}</p>
          {more}
        </div>
      )}
      {item.delivery !== "sent" ? (
        <Resend session={session} text={item.text} images={images} why={t(`user.${item.delivery}`)} />
      ) : (
        item.steered && <p class="footnote">{t("user.steered")}</p>
      )}
    </div>
  );
}

function Resend({ session, text, images, why }: { session: string; text: string; images: string[]; why: string }) {
  const action = useAction();
  const [id] = useState(() => new RetryId());
  const [sent, setSent] = useState(false);
  async function resend() {
    const body = { id: id.for(), text, images: await Promise.all(images.map(downloadImage)), steer: false };
    await reply(api.POST("/api/v1/sessions/{session}/prompts", { params: ofSession(session), body }));
    setSent(true);
  }
  return (
    <>
      <p class="footnote">
        {why}{" "}
        <button type="button" class="text-button" disabled={action.busy || sent} onClick={() => action.run(resend)}>
          {t(sent ? "user.resent" : "user.resend")}
        </button>
      </p>
      <ErrorText error={action.error} />
    </>
  );
}
