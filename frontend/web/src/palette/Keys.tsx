import { t } from "../i18n";
import { Dialog } from "../ui/Dialog";
import { commands, keyBindings } from "../workspace/commands";
import { currentContext } from "../workspace/context";
import { pending, strokeLabels } from "../workspace/keys";

export function Keys({ keys }: { keys: string }) {
  return (
    <span class="keys">
      {strokeLabels(keys).map((label, index) => (
        <kbd key={index}>{label}</kbd>
      ))}
    </span>
  );
}

export function keysOf(command: string): string[] {
  return keyBindings.all().flatMap(([, binding]) => (binding.command === command ? [binding.keys] : []));
}

export function Shortcuts({ onClose }: { onClose(): void }) {
  const context = currentContext();
  const bound = commands.all().filter(([id]) => keysOf(id).length > 0);
  return (
    <Dialog title={t("keys.title")} onClose={onClose}>
      <p class="footnote">{t("keys.help")}</p>
      <dl class="shortcuts" tabIndex={0}>
        {bound.map(([id, command]) => (
          <div key={id}>
            <dt>{command.title(context)}</dt>
            <dd>
              {keysOf(id).map((keys) => (
                <Keys key={keys} keys={keys} />
              ))}
            </dd>
          </div>
        ))}
      </dl>
      <form method="dialog" class="dialog-actions">
        <button type="submit" class="button" autofocus>
          {t("app.done")}
        </button>
      </form>
    </Dialog>
  );
}

/** Says that the next key will go to a shortcut. */
export function PendingKeys() {
  return (
    <div class="pending-keys" aria-live="polite">
      {pending.value && (
        <p class="toast">
          <Keys keys={pending.value} />
          {t("keys.pending")}
        </p>
      )}
    </div>
  );
}
