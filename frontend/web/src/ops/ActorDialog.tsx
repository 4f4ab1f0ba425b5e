import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { ActorDetail, LetterReport } from "../api/types";
import { t } from "../i18n";
import { dateAndTime, tenths } from "../i18n/format";
import { usePolled } from "../state/polling";
import { Callout } from "../ui/Callout";
import { Confirm } from "../ui/Confirm";
import { CopyButton } from "../ui/CopyButton";
import { Dialog, DialogActions } from "../ui/Dialog";
import { toast } from "../ui/overlays";
import { Progress, Stack, Switch } from "./controls";
import { actorFigures, levelOf, span } from "./figures";
import { MessageKind, Trace } from "./Message";
import { titleAt } from "./place";
import { Table } from "./Table";

const REFRESH_MS = 1_000;

export function ActorDialog({ address, onClose }: { address: string; onClose(): void }) {
  const [contents, setContents] = useState(false);
  const [restarting, setRestarting] = useState(false);
  const polled = usePolled(
    () => reply(api.GET("/api/v1/actors/detail", { params: { query: { address, contents } } })),
    REFRESH_MS,
    [contents],
  );
  async function restart() {
    await reply(api.POST("/api/v1/actors/restart", { body: { address } }));
    toast(t("ops.restarted", { address }));
  }
  return (
    <Dialog title={address} onClose={onClose}>
      <div class="ops-tools">
        <span class="muted spacer ellipsis">{titleAt(address)}</span>
        <Switch label={t("ops.showContents")} value={contents} set={setContents} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <div class="ops ops-actor" tabIndex={0}>
        <Progress {...polled} />
        {polled.value && <Detail {...polled.value} />}
      </div>
      <DialogActions close={t("app.close")}>
        <button type="button" class="button" disabled={!polled.value} onClick={() => setRestarting(true)}>
          {t("ops.restart")}
        </button>
      </DialogActions>
      {restarting && (
        <Confirm
          title={t("ops.restartTitle", { address })}
          help={t("ops.restartHelp")}
          verb={t("ops.restartConfirm")}
          act={restart}
          onClose={() => setRestarting(false)}
        />
      )}
    </Dialog>
  );
}

function Detail({ actor, in_hand, waiting, on_loop, stack, traceback }: ActorDetail) {
  const { trouble, last_failure, failed_at, handled, refused } = actor;
  const figures = [
    ...actorFigures().map(({ title, cell }) => [title, cell(actor)] as const),
    [t("ops.handled"), tenths(handled)],
    [t("ops.refused"), tenths(refused)],
  ];
  const frames = stack
    .map((frame) => frame.trimEnd())
    .reverse()
    .join("\n");
  return (
    <>
      {trouble && (
        <Callout
          level={levelOf(actor) ?? "info"}
          text={t(`ops.trouble.${trouble}`, { message: actor.in_hand ?? "", time: span(actor.in_hand_ms ?? 0) })}
        />
      )}
      <dl class="ops-figures">
        {figures.map(([title, value]) => (
          <div key={title}>
            <dt class="footnote">{title}</dt>
            <dd>{value || "–"}</dd>
          </div>
        ))}
      </dl>
      <Mail title={t("ops.inHand")} letters={in_hand ? [in_hand] : []} />
      <Mail title={t("ops.waiting", { count: actor.mailbox })} letters={waiting} />
      <div class="ops-tools">
        <h3 class="spacer">{t("ops.stack")}</h3>
        {frames && <CopyButton text={() => frames} />}
      </div>
      {frames ? <Stack text={frames} /> : <p class="muted">{t(on_loop ? "ops.onLoop" : "ops.noThread")}</p>}
      {last_failure && (
        <>
          <h3>
            {t("ops.lastFailure")} <span class="footnote">{failed_at && dateAndTime(failed_at)}</span>
          </h3>
          <p class="ops-failure">{last_failure}</p>
          {traceback && <Stack text={traceback} />}
        </>
      )}
    </>
  );
}

function Mail({ title, letters }: { title: string; letters: LetterReport[] }) {
  if (letters.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <Table
        label={title}
        rows={letters}
        page={20}
        id={(letter) => letters.indexOf(letter)}
        columns={[
          { title: t("ops.message"), look: "main", cell: (letter) => <MessageKind {...letter} /> },
          { title: t("ops.from"), cell: ({ sender }) => sender },
          { title: t("ops.age"), look: "number", cell: ({ age_ms }) => span(age_ms) },
          { title: t("ops.trace"), cell: ({ trace }) => trace && <Trace trace={trace} /> },
        ]}
      />
    </>
  );
}
