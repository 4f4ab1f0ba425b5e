import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { IMAGE_TYPES, readImage } from "../api/images";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { offerFocus } from "../ui/focus";
import { Icon } from "../ui/Icon";
import type { Attachment, Draft } from "./draft";
import "./composer.css";

interface Props {
  draft: Draft;
  label: string;
  placeholder: string;
  takesImages: boolean;
  /** The buttons that send it. */
  children: ComponentChildren;
}

const touchScreen = matchMedia("(pointer: coarse)");
/** Safari ends a composition before the key event of its Enter, which then has only this code to tell it by. */
const IME_KEY_CODE = 229;

/** The text and images of a prompt. Enter submits the form around it, except on a touch screen. */
export function PromptBox({ draft, label, placeholder, takesImages, children }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const attaching = useAction();

  useLayoutEffect(() => {
    if (!touchScreen.matches) offerFocus(field.current);
  }, []);

  function attach(event: Event, list: FileList | null | undefined) {
    const files = [...(list ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    void attaching.run(async () => {
      if (!takesImages) throw new Error(t("composer.noImages"));
      const added = await Promise.all(files.map(async (file) => ({ name: file.name, image: await readImage(file) })));
      draft.attachments.value = [...draft.attachments.value, ...added];
    });
  }

  function keyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (touchScreen.matches && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    field.current?.form?.requestSubmit();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dropping is a shortcut for the attach button
    <div
      class="prompt-box"
      onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => attach(event, event.dataTransfer?.files)}
    >
      <ul class="attachments">
        {draft.attachments.value.map((attachment, index) => (
          <Thumbnail key={index} attachment={attachment} draft={draft} />
        ))}
      </ul>
      {/* The hidden copy of the text gives the field its height. */}
      <div class="growing" data-text={draft.text.value.slice(0, 4_000)}>
        <textarea
          ref={field}
          rows={1}
          value={draft.text.value}
          aria-label={label}
          placeholder={placeholder}
          onKeyDown={keyDown}
          onInput={(event) => {
            draft.text.value = event.currentTarget.value;
          }}
          // A spreadsheet copies a picture of its cells along with their text, and the text is what is meant.
          onPaste={(event) =>
            event.clipboardData?.types.includes("text/plain") || attach(event, event.clipboardData?.files)
          }
        />
      </div>
      <ErrorText error={attaching.error} />
      <div class="prompt-actions">
        {takesImages && (
          <button
            type="button"
            class="button quiet square"
            aria-label={t("composer.attach")}
            title={t("composer.attach")}
            onClick={() => picker.current?.click()}
          >
            <Icon name="image" />
          </button>
        )}
        <input
          ref={picker}
          type="file"
          accept={IMAGE_TYPES.join()}
          multiple
          hidden
          onChange={(event) => {
            attach(event, event.currentTarget.files);
            event.currentTarget.value = "";
          }}
        />
        <span class="spacer" />
        {children}
      </div>
    </div>
  );
}

function Thumbnail({ attachment, draft }: { attachment: Attachment; draft: Draft }) {
  const { name, image } = attachment;
  const source = useMemo(() => `data:${image.media_type};base64,${image.data}`, [image]);
  function remove() {
    draft.attachments.value = draft.attachments.value.filter((other) => other !== attachment);
  }
  return (
    <li>
      <img class="thumbnail" src={source} alt={name} />
      <button type="button" aria-label={t("composer.remove", { name })} onClick={remove}>
        <Icon name="close" />
      </button>
    </li>
  );
}
