import type { UsageGroup } from "../api/types";
import { t } from "../i18n";
import { compact, date, dollars } from "../i18n/format";
import { type Column, Table } from "../ops/Table";
import { paths } from "../router";
import { harnessName } from "../state/harnesses";
import { Link } from "../ui/Link";
import { downloadCsv } from "./csv";
import { midnightOf } from "./days";

const PERIODIC = ["day", "week", "month"] as const;
export const GROUPINGS = ["model", "harness", "project", "session", "account", "host", "effort", ...PERIODIC] as const;
export type Grouping = (typeof GROUPINGS)[number];

const COUNTS = ["charges", "input", "cache_read", "cache_write", "output", "reasoning", "tokens"] as const;
const FIGURES = [...COUNTS, "reported_usd", "estimated_usd", "unpriced"] as const;

const isPeriod = (by: Grouping) => PERIODIC.some((each) => each === by);

/** The latest period first, or else the largest group. */
export function Groups({ by, groups }: { by: Grouping; groups: UsageGroup[] }) {
  const rows = isPeriod(by) ? [...groups].reverse() : [...groups].sort((a, b) => b.sums.tokens - a.sums.tokens);
  const figures = FIGURES.map(
    (name): Column<UsageGroup> => ({
      title: t(`ledger.sum.${name}`),
      look: "number",
      cell({ sums: { [name]: figure } }) {
        return name.endsWith("_usd") ? figure !== null && dollars(figure) : figure && compact(figure);
      },
    }),
  );
  return (
    <Table
      label={t("ledger.title")}
      columns={[{ title: t(`ledger.by.${by}`), look: "main", cell: (group) => nameOf(by, group) }, ...figures]}
      rows={rows}
      id={({ key }) => key.join()}
      empty={t("ledger.nothing")}
    />
  );
}

function nameOf(by: Grouping, { key: [value], title }: UsageGroup) {
  if (!value) return <span class="muted">{t("ledger.unknown")}</span>;
  if (by === "session" && title !== null) return <Link to={paths.session(value)}>{title || value}</Link>;
  const name = by === "harness" ? harnessName({ harness: value }) : isPeriod(by) ? date(midnightOf(value)) : value;
  return <strong>{name}</strong>;
}

export function downloadGroups(by: Grouping, groups: UsageGroup[]): void {
  const titled = <Cell,>(cell: Cell) => (by === "session" ? [cell] : []);
  downloadCsv(`usage-by-${by}.csv`, [
    [by, ...titled("title"), ...FIGURES],
    ...groups.map(({ key, title, sums }) => [...key, ...titled(title), ...FIGURES.map((name) => sums[name])]),
  ]);
}
