import { useLayoutEffect, useRef } from "preact/hooks";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Icon } from "../ui/Icon";
import { MenuButton, type MenuItem } from "../ui/Menu";
import { showOverlay } from "../ui/overlays";
import { queueOf } from "./api";
import { EditDialog } from "./EditDialog";
import "./queue.css";

type Entry = Session["queue"][number];

const MOVES = [
  { step: -1, key: "ArrowUp", icon: "send", label: "queue.up" },
  { step: 1, key: "ArrowDown", icon: "down", label: "queue.down" },
] as const;

/** The prompts that wait for their turn. */
export function Queue({ session, inTurn }: { session: Session; inTurn: boolean }) {
  const { queue: entries, queue_paused: paused } = session;
  const queue = queueOf(session.id);
  const action = useAction();
  const whyPaused = entries.some((entry) => entry.paused && !entry.sender) ? "queue.paused" : "queue.messagesPaused";
  const held = !!session.quota_wait || !!session.failure?.code.startsWith("budget_");
  const canSteer = inTurn && session.agent.capabilities?.steer && !session.agent.reviewing && !held;

  // A row loses the focus when it is moved in the document.
  const focused = useRef<HTMLElement | null>(null);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) focused.current?.focus();
  }, [entries]);

  function move(entry: Entry, step: number) {
    const to = entries.indexOf(entry) + step;
    if (!entries[to]) return;
    const after = entries.filter((other) => other !== entry)[to - 1];
    focused.current = document.activeElement as HTMLElement;
    void action.run(() => queue.move(entry.id, after?.id ?? null));
  }

  function onKeyDown(event: KeyboardEvent, entry: Entry) {
    const wanted = MOVES.find(({ key }) => event.altKey && key === event.key);
    if (!wanted) return;
    event.preventDefault();
    move(entry, wanted.step);
  }

  async function edit(id: string) {
    const entry = await queue.read(id);
    showOverlay((close) => <EditDialog entry={entry} save={(text) => queue.edit(id, text)} onClose={close} />);
  }

  function menu({ id, origin }: Entry): MenuItem[] {
    const editing: MenuItem = { title: t("queue.edit"), icon: "edit", run: () => action.run(() => edit(id)) };
    return [
      ...(origin === "person" ? [editing] : []),
      { title: t("queue.remove"), icon: "close", danger: true, run: () => action.run(() => queue.remove(id)) },
    ];
  }

  const verb = (label: string, work: () => Promise<unknown>) => (
    <button type="button" class="button small" onClick={() => action.run(work)}>
      {label}
    </button>
  );

  return (
    <div class="queue" data-paused={paused} aria-busy={action.busy}>
      <div class="queue-head">
        <Icon name={paused ? "alert" : "clock"} />
        <span role="status">{t(paused ? whyPaused : "composer.queued")}</span>
        {canSteer && entries.length > 1 && verb(t("queue.steerAll"), queue.steerAll)}
        {paused && verb(t("queue.runAll"), queue.runAll)}
      </div>
      <ul aria-label={t("composer.queued")}>
        {entries.map((entry, index) => (
          <li key={entry.id} onKeyDown={(event) => onKeyDown(event, entry)}>
            {entry.origin !== "person" && (
              <span class="tag">
                {entry.sender
                  ? t("queue.peer", { title: entry.sender.title })
                  : entry.plugin
                    ? t("queue.plugin", { plugin: entry.plugin })
                    : t("queue.notification")}
              </span>
            )}
            <span class="ellipsis" title={entry.preview}>
              {entry.preview || t("queue.image")}
            </span>
            {canSteer && !entry.review && verb(t("queue.steer"), () => queue.steer(entry.id))}
            {!inTurn && !held && verb(t("queue.run"), () => queue.run(entry.id))}
            {entries.length > 1 &&
              MOVES.map(({ step, key, icon, label }) => (
                <button
                  key={key}
                  type="button"
                  class="button quiet square"
                  aria-label={t(label)}
                  title={t(label)}
                  aria-keyshortcuts={`Alt+${key}`}
                  aria-disabled={!entries[index + step]}
                  onClick={() => move(entry, step)}
                >
                  <Icon name={icon} />
                </button>
              ))}
            <MenuButton label={t("queue.more")} items={() => menu(entry)} />
          </li>
        ))}
      </ul>
      <ErrorText error={action.error} />
    </div>
  );
}
