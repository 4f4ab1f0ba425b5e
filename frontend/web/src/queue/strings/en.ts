const en = {
  "queue.paused": "Paused after a failed turn",
  "queue.messagesPaused": "Messages wait for you to run them",
  "queue.steer": "Steer now",
  "queue.steerAll": "Steer all",
  "queue.run": "Run now",
  "queue.runAll": "Run all",
  "queue.up": "Move up",
  "queue.down": "Move down",
  "queue.more": "Edit or remove",
  "queue.edit": "Edit",
  "queue.remove": "Remove",
  "queue.editTitle": "Edit the queued prompt",
  "queue.text": "Text",
  "queue.kept": "Its attachments are kept.",
  "queue.save": "Save",
  "queue.image": "An image",
  "queue.plugin": "From the plugin {plugin}",
  "queue.peer": "From {title}",
  "queue.notification": "Notification",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
