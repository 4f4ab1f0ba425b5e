type Cell = string | number | null | undefined;

/** A spreadsheet takes text after an apostrophe for text. Some split at semicolons, whatever the quotes say. */
function cell(value: Cell): string {
  if (typeof value !== "string")
    return value?.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 9 }) ?? "";
  const text = value.replace(/\p{Cc}/gu, " ").replace(/(^|;)(?=[\s"]*[-=+@])/g, "$1'");
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function downloadCsv(name: string, rows: Cell[][]): void {
  const text = rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob([`\ufeff${text}`], { type: "text/csv" })); // Excel needs the mark
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
