import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../i18n";
import { ErrorText } from "../ui/action";
import { offerFocus } from "../ui/focus";
import { Icon, type IconName } from "../ui/Icon";
import { late } from "../ui/late";
import { DraftAttachments } from "./Attachments";
import { type Source, useCompletion } from "./completion";
import type { Draft } from "./draft";
import { showText } from "./editing";
import { useHistoryKeys } from "./history";
import { mentions } from "./mentions";
import { MAX_MEBIBYTES } from "./upload";
import "./composer.css";

const HistoryDialog = late(async () => (await import("./HistoryDialog")).HistoryDialog);

interface Props {
  draft: Draft;
  /** Where attachments go, and where `@` looks. */
  host: string;
  cwd: string;
  label: string;
  placeholder: string;
  /** What it completes besides the names of files. */
  sources?: Source[];
  /** The buttons that send it. */
  children: ComponentChildren;
}

/** What commands can do with each box on the screen, by the key of its draft. */
export const shownBoxes = new Map<string, Record<"focus" | "pickFiles" | "showHistory", () => void>>();

const touchScreen = matchMedia("(pointer: coarse)");
/** Safari ends a composition before the key event of its Enter, which then has only this code to tell it by. */
const IME_KEY_CODE = 229;

/** The text and files of a prompt. Enter submits the form around it, except on a touch screen. */
export function PromptBox({ draft, host, cwd, label, placeholder, sources = [], children }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const [error, setError] = useState<string>();
  const [choosing, setChoosing] = useState(false);
  const completion = useCompletion(field, draft, [mentions(host, cwd), ...sources]);
  const historyKeyDown = useHistoryKeys(draft, host, ({ message }) => setError(message));
  const { text } = draft;
  const pickFiles = () => picker.current?.click();
  const showHistory = () => setChoosing(true);

  useLayoutEffect(() => {
    if (field.current) showText(field.current, text);
  }, [text]);
  useLayoutEffect(() => {
    if (!choosing && !touchScreen.matches) offerFocus(field.current);
  }, [choosing]);
  useLayoutEffect(() => {
    shownBoxes.set(draft.key, { focus: () => field.current?.focus(), pickFiles, showHistory });
    return () => {
      shownBoxes.delete(draft.key);
      draft.shared.compose(false);
    };
  }, [draft]);

  function attach(event: Event, list: FileList | null | undefined) {
    const files = [...(list ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    const refused = files.filter(({ size }) => size > MAX_MEBIBYTES * 2 ** 20);
    const reasons = refused.map(({ name }) => t("attach.tooLarge", { name, limit: MAX_MEBIBYTES }));
    setError(reasons.join(" "));
    for (const file of files) if (!refused.includes(file)) draft.attach(file, host);
  }

  function submitKeyDown(event: KeyboardEvent): boolean {
    const submits =
      event.key === "Enter" && !event.shiftKey && (!touchScreen.matches || event.ctrlKey || event.metaKey);
    if (submits) field.current?.form?.requestSubmit();
    return submits;
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dropping is a shortcut for the attach button
    <div
      class="prompt-box"
      onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => attach(event, event.dataTransfer?.files)}
    >
      {completion.list}
      <DraftAttachments draft={draft} />
      {/* The hidden copy of the text gives the field its height. */}
      <div class="growing" data-text={text.slice(0, 4_000)}>
        <textarea
          ref={field}
          rows={1}
          aria-label={label}
          aria-autocomplete="list"
          {...completion.aria}
          placeholder={placeholder}
          onKeyDown={(event) => {
            if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
            if (completion.keyDown(event) || historyKeyDown(event, event.currentTarget) || submitKeyDown(event))
              event.preventDefault();
          }}
          onInput={(event) => {
            draft.type(event.currentTarget.value);
            completion.search();
            setError(undefined);
          }}
          onCompositionStart={(event) => {
            if (draft.recalled.value !== undefined) draft.type(event.currentTarget.value);
            draft.shared.compose(true);
          }}
          onCompositionEnd={() => draft.shared.compose(false)}
          onKeyUp={completion.caretMoved}
          onClick={completion.caretMoved}
          onBlur={completion.close}
          // A spreadsheet copies a picture of its cells along with their text, and the text is what is meant.
          onPaste={(event) =>
            event.clipboardData?.types.includes("text/plain") || attach(event, event.clipboardData?.files)
          }
        />
      </div>
      <ErrorText error={error} />
      <DraftNote draft={draft} />
      <div class="prompt-actions">
        <Tool icon="attach" label={t("attach.pick")} onClick={pickFiles} />
        <Tool icon="history" label={t("history.title")} onClick={showHistory} />
        <input
          ref={picker}
          type="file"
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
      {choosing && <HistoryDialog draft={draft} host={host} onClose={() => setChoosing(false)} />}
    </div>
  );
}

function Tool({ icon, label, onClick }: { icon: IconName; label: string; onClick(): void }) {
  return (
    <button type="button" class="button quiet square" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

function DraftNote({ draft }: { draft: Draft }) {
  const covered = draft.recalled.value !== undefined && draft.shared.content.value.text.trim();
  const note = covered ? t("history.covering") : draft.shared.unsaved.value && !draft.empty && t("draft.unsaved");
  return note ? (
    <p class="draft-note muted" aria-live="polite">
      {note}
    </p>
  ) : null;
}
