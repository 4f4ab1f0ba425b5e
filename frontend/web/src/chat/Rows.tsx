/** Draws rows. `data-anchor` names each for the scroller. */
import { Component } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import type { Item } from "../api/types";
import { t } from "../i18n";
import { RunInBackground } from "../tasks/actions";
import { Fold, OpenFolds } from "../ui/Fold";
import { Guarded } from "../ui/Guarded";
import { useRelativePath } from "../ui/paths";
import { matching } from "../workspace/slots";
import { arrange, type Line, type Row, sameItems } from "./arrange";
import { Countdown } from "./Countdown";
import { Failures, iconOf } from "./calls";
import { itemRenderers, itemViews } from "./renderers";

const FOLDED_ROWS = 100;

interface Props {
  rows: readonly Row[];
  session: string;
  /** Outside any fold, where an item with a parent is one whose call is not held. */
  outermost?: boolean;
}

export function Rows({ rows, session, outermost = false }: Props) {
  return rows.map((row, index) => {
    const [{ item }] = row;
    const stray = outermost && item.parent !== null;
    const introduced = stray && rows[index - 1]?.[0].item.parent !== item.parent;
    return (
      <RowView key={item.id} row={row} session={session} outermost={outermost} stray={stray} introduced={introduced} />
    );
  });
}

export function NestedRows({ items, session }: { items: readonly Item[]; session: string }) {
  return (
    <div class="nested-rows">
      <SomeRows rows={arrange(items)} session={session} />
    </div>
  );
}

/** A fold may hold thousands. */
function SomeRows({ rows, session }: Props) {
  const [count, setCount] = useState(FOLDED_ROWS);
  return (
    <>
      <Rows rows={rows.slice(0, count)} session={session} />
      {rows.length > count && (
        <button type="button" class="text-button more" onClick={() => setCount(count + FOLDED_ROWS)}>
          {t("group.more", { count: rows.length - count })}
        </button>
      )}
    </>
  );
}

interface RowProps {
  row: Row;
  session: string;
  outermost: boolean;
  stray: boolean;
  introduced: boolean;
}

/** Rows are made anew for each change of the timeline, so they are compared by their items. */
class RowView extends Component<RowProps> {
  override shouldComponentUpdate({ row, stray, introduced }: RowProps) {
    const before = this.props;
    const same = (line: Line, index: number) =>
      line.item === before.row[index]?.item && sameItems(line.nested, before.row[index].nested);
    return (
      stray !== before.stray || introduced !== before.introduced || row.length !== before.row.length || !row.every(same)
    );
  }

  override render({ row, session, outermost, stray, introduced }: RowProps) {
    const [{ item }] = row;
    const kind = row.length > 1 ? "group" : item.kind;
    const running = outermost ? runningCall(row) : undefined;
    return (
      <article
        class="row"
        data-kind={kind}
        data-id={item.id}
        data-anchor={`${kind}-${item.id}`}
        data-parent={item.parent}
        data-stray={stray || undefined}
      >
        {introduced && <p class="speaker footnote">{t("chat.subAgent")}</p>}
        <Guarded>
          {row.length > 1 ? <Group row={row} session={session} /> : <Single {...row[0]} session={session} />}
        </Guarded>
        {running && <RunInBackground session={session} call={running.id} />}
      </article>
    );
  }
}

function Single({ item, nested, session }: Line & { session: string }) {
  const [[id, view] = []] = item.kind === "request" ? [] : matching(itemViews, { item });
  const Renderer = view?.component ?? itemRenderers.get(item.kind);
  if (!Renderer) return <p class="footnote">{t("chat.unknownItem", { kind: item.kind })}</p>;
  return <Renderer key={id} item={item} session={session} nested={nested} />;
}

function callsOf(row: Row) {
  return row.flatMap(({ item }) => (item.kind === "tool" ? [item] : []));
}

function runningCall(row: Row) {
  return callsOf(row).findLast(({ status }) => status === "open");
}

function Group({ row, session }: { row: Row; session: string }) {
  const calls = callsOf(row);
  const running = runningCall(row);
  const title = useRelativePath(running?.title ?? "");
  const unfinished = calls.filter(({ status }) => ["denied", "interrupted", "no_result"].includes(status)).length;
  const categories = [...new Set(calls.map(({ category }) => category))];
  const counts = categories.map((kind) =>
    t(`group.${kind}`, { count: calls.filter(({ category }) => category === kind).length }),
  );
  return (
    <Fold
      name={useGroupName(row)}
      icon={categories.length === 1 && calls[0] ? iconOf(calls[0]) : "other"}
      label={counts.join(" · ")}
      detail={title}
      aside={
        <>
          <Failures items={row.flatMap(({ item, nested }) => [item, ...nested])} />
          {unfinished > 0 && <span class="outcome">{t("group.unfinished", { count: unfinished })}</span>}
          {running && <Countdown call={running} session={session} />}
          {running && <span class="spinner" role="img" aria-label={t("tool.open")} />}
        </>
      }
    >
      {() => <SomeRows rows={row.map((line) => [line])} session={session} />}
    </Fold>
  );
}

/** A group starts open if it has taken in a line or a group that the person was reading. */
function useGroupName(row: Row): string {
  const opened = useContext(OpenFolds);
  const name = `group-${row[0].item.id}`;
  useMemo(() => {
    if (row.some(({ item }) => opened?.has(`${item.id}`) || opened?.has(`group-${item.id}`))) opened?.add(name);
  }, [name]);
  return name;
}
