import { t } from "../i18n";
import { compact } from "../i18n/format";
import { useConversation } from "../state/live";
import { Dialog, DialogActions } from "../ui/Dialog";
import { available, runCommand } from "../workspace/commands";
import "./context.css";

/** What fills an agent's context, and the way to free it. */
export function ContextDialog({ id, onClose }: { id: string; onClose(): void }) {
  const session = useConversation(id).timeline.value?.session;
  if (!session) return null;
  const { context_used: tokens, context_size: size, memory_paths: paths = [], capabilities } = session.agent;
  const used = compact(tokens ?? 0);

  function compactNow() {
    onClose();
    void runCommand("session.compact", { session });
  }

  return (
    <Dialog title={t("context.title")} onClose={onClose}>
      {tokens !== null && (
        <p>{size ? t("status.contextOf", { used, size: compact(size) }) : t("status.contextTokens", { used })}</p>
      )}
      {paths.length > 0 && (
        <section class="memory-files">
          <h3>{t("context.memoryFiles")}</h3>
          {paths.map((path) => (
            <code key={path}>{path}</code>
          ))}
        </section>
      )}
      <p class="muted">{t(capabilities?.compact ? "context.help" : "context.unsupported")}</p>
      <DialogActions close={t("app.done")}>
        {available("session.compact", { session }) && (
          <button type="button" class="button primary" onClick={compactNow}>
            {t("context.compact")}
          </button>
        )}
      </DialogActions>
    </Dialog>
  );
}
