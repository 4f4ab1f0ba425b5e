import { api, promptImageUrl, reply } from "../../api/client";
import type { ItemOf } from "../../api/types";
import { PromptMenu } from "../../branching";
import { SentAttachments } from "../../composer/Attachments";
import { HandoffCard } from "../../handoff";
import { t } from "../../i18n";
import { SenderLine } from "../../messages";
import { ErrorText, useAction } from "../../ui/action";
import { useClip } from "../../ui/clip";
import type { ItemProps } from "../renderers";
import { MessageDetails } from "./MessageDetails";

export function User({ item, session }: ItemProps<"user">) {
  const [text, more] = useClip(item.text, 4_000, 40);
  const images = item.images.map((_, index) => promptImageUrl(session, item.prompt_id, index));
  return (
    <div
      class="prompt"
      data-delivery={item.delivery}
      data-automatic={item.by_outrider || undefined}
      data-peer={item.sender ? true : undefined}
    >
      {item.sender ? (
        <SenderLine sender={item.sender} />
      ) : item.plugin ? (
        <p class="footnote">{t("queue.plugin", { plugin: item.plugin })}</p>
      ) : (
        item.by_outrider && <p class="footnote">{t("quota.sentByOutrider")}</p>
      )}
      {item.handoff && <HandoffCard name={`${item.id}`} source={item.handoff} />}
      {images.length > 0 && (
        <div class="prompt-images">
          {images.map((url, index) => (
            <a key={url} href={url} target="_blank" rel="noopener">
              <img class="thumbnail" src={url} alt={t("user.image", { number: index + 1 })} loading="lazy" />
            </a>
          ))}
        </div>
      )}
      <SentAttachments session={session} files={item.attachments} />
      {text && (
        <div class="bubble">
          <p class="verbatim">{text}</p>
          {more}
        </div>
      )}
      {item.delivery !== "sent" ? (
        <Resend session={session} item={item} why={t(`user.${item.delivery}`)} />
      ) : (
        item.steered && <p class="footnote">{t("user.steered")}</p>
      )}
      <div class="prompt-foot">
        {item.delivery === "sent" && !item.steered && <PromptMenu item={item} />}
        <MessageDetails item={item} />
      </div>
    </div>
  );
}

function Resend({ session, item, why }: { session: string; item: ItemOf<"user">; why: string }) {
  const action = useAction();
  const params = { path: { session, item: item.id } };
  const resend = () => reply(api.POST("/api/v1/sessions/{session}/items/{item}/resend", { params }));
  return (
    <>
      <p class="footnote">
        {why}{" "}
        {item.resent ? (
          t("user.resent")
        ) : (
          <button type="button" class="text-button" disabled={action.busy} onClick={() => action.run(resend)}>
            {t("user.resend")}
          </button>
        )}
      </p>
      <ErrorText error={action.error} />
    </>
  );
}
