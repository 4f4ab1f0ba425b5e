const en = {
  "attach.pick": "Attach files",
  "attach.list": "Attachments",
  "attach.remove": "Remove {name}",
  "attach.uploading": "Uploading {name}",
  "attach.retry": "Try again",
  "attach.failed": "{name} was not uploaded. {reason}",
  "attach.unfinished": "{name} is not uploaded yet. Try it again, or remove it.",
  "attach.tooLarge": "{name} is larger than the limit of {limit} MiB.",
  "draft.focus": "Write a prompt",
  "draft.unsaved": "This draft is only on this device for now.",
  "history.title": "Earlier prompts",
  "history.none": "There are none yet.",
  "history.close": "Close",
  "history.covering": "Your draft is kept. Esc returns to it.",
  "slash.list": "Commands",
  "mention.list": "Files",
  "mention.none": "No file matches.",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
