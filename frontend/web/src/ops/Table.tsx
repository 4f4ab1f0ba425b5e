import type { ComponentChildren } from "preact";
import { usePaged } from "./controls";

export interface Column<Row> {
  title: string;
  /** Nothing shows a dash, or in a narrow pane no cell at all. */
  cell(row: Row): ComponentChildren;
  /** A `main` column takes the spare width, and in a narrow pane a line of its own. */
  look?: "main" | "number";
}

interface Props<Row> {
  label: string;
  columns: Column<NoInfer<Row>>[];
  rows: readonly Row[];
  id(row: Row): string | number;
  level?(row: Row): "error" | "warning" | undefined;
  empty?: string;
  page?: number;
}

/** Draws a page of rows at a time. In a narrow pane each row becomes a card. */
export function Table<Row>({ label, columns, rows, id, level, empty, page = 100 }: Props<Row>) {
  const [shown, more] = usePaged(rows, page);
  if (rows.length === 0) return <p class="ops-empty muted">{empty}</p>;
  return (
    <>
      <table class="ops-table" aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, look }) => (
              <th key={title} data-look={look}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr key={id(row)} data-level={level?.(row)}>
              {columns.map(({ title, look, cell }) => (
                <td key={title} data-look={look} data-title={title}>
                  {cell(row) || null}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}
