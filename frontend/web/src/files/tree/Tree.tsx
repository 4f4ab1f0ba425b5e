import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../i18n";
import { fileSize } from "../../i18n/format";
import { open } from "../../router";
import { Icon } from "../../ui/Icon";
import { memo } from "../../ui/memo";
import type { Listing } from "../api";
import { awaitsFocus } from "../focus";
import { fileUrl, folderOf } from "../urls";
import { type FolderTree, folderAt, type Row } from "./FolderTree";

const ICONS = { folder: "folder", file: "read", other: "other" } as const;

export function Tree({ tree, rootName }: { tree: FolderTree; rootName: string }) {
  const element = useRef<HTMLDivElement>(null);
  const current = tree.current.value?.key ?? "";
  const selectedRow = () => element.current?.querySelector<HTMLElement>("[aria-selected=true]");
  useLayoutEffect(() => {
    selectedRow()?.scrollIntoView({ block: "nearest" });
    if (element.current?.contains(document.activeElement)) selectedRow()?.focus();
  }, [current]);
  useEffect(() => {
    if (awaitsFocus(element.current)) selectedRow()?.focus();
  }, []);
  return (
    <div class="file-tree" role="tree" aria-label={t("files.title")} ref={element}>
      {tree.rows.value.map((row) => (
        <TreeRow
          key={row.key}
          tree={tree}
          row={row}
          name={row.key ? undefined : rootName}
          selected={row.key === current}
          expanded={"entry" in row && row.entry.kind === "folder" ? tree.open.value.has(row.path) : undefined}
        />
      ))}
    </div>
  );
}

interface RowProps {
  tree: FolderTree;
  row: Row;
  name?: string;
  selected: boolean;
  expanded?: boolean;
}

const TreeRow = memo(({ tree, row, name, selected, expanded }: RowProps) => (
  <div
    class="file-row"
    role="treeitem"
    tabIndex={selected ? 0 : -1}
    aria-level={row.depth + 1}
    aria-selected={selected}
    aria-expanded={expanded}
    data-folder={folderAt(row)}
    style={{ "--depth": row.depth }}
    onClick={(event) => activate(tree, row, event.altKey)}
    onKeyDown={(event) => press(tree, row, event)}
  >
    {"rest" in row ? (
      <Rest {...row.rest} />
    ) : (
      <>
        {row.depth > 0 && <Icon name="chevron" />}
        <Icon name={ICONS[row.entry.kind]} />
        <bdi class="ellipsis">{name ?? row.entry.name}</bdi>
        {row.entry.link && <span class="footnote">{t("files.link")}</span>}
        {row.entry.size !== null && <span class="file-size footnote">{fileSize(row.entry.size)}</span>}
      </>
    )}
  </div>
));

function Rest({ error, entries, total = 0, next }: Partial<Listing> & { error?: string }) {
  if (error) return <span class="file-rest error-text">{error}</span>;
  if (!next || !entries) return <span class="file-rest muted">{t(entries ? "files.empty" : "app.loading")}</span>;
  return <span class="file-rest text-button">{t("files.more", { count: Math.max(total - entries.length, 1) })}</span>;
}

function activate(tree: FolderTree, row: Row, beside: boolean): void {
  if ("rest" in row) {
    // Onto the last entry, so that the view stays where the new ones begin.
    select(tree, tree.rows.value[tree.rows.value.indexOf(row) - 1]);
    tree.loadMore(row.path);
    return;
  }
  select(tree, row);
  if (row.entry.kind !== "folder") open(fileUrl(tree.session, row.path), { beside });
  else if (tree.open.value.has(row.path)) tree.collapse(row.path);
  else tree.expand(row.path);
}

function select(tree: FolderTree, row?: Row): void {
  if (row) tree.selected.value = row.key;
}

function press(tree: FolderTree, row: Row, event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || (event.altKey && event.key !== "Enter")) return;
  const rows = tree.rows.value;
  const index = rows.indexOf(row);
  const isFolder = "entry" in row && row.entry.kind === "folder";
  const isOpen = isFolder && tree.open.value.has(row.path);
  const parent = "rest" in row ? row.path : folderOf(row.path);
  const actions: Record<string, () => void> = {
    ArrowDown: () => select(tree, rows[index + 1]),
    ArrowUp: () => select(tree, rows[index - 1]),
    Home: () => select(tree, rows[0]),
    End: () => select(tree, rows.at(-1)),
    ArrowRight: () => (isOpen ? select(tree, rows[index + 1]) : isFolder && tree.expand(row.path)),
    ArrowLeft: () => (isOpen ? tree.collapse(row.path) : tree.reveal(parent)),
    Enter: () => activate(tree, row, event.altKey),
    " ": () => activate(tree, row, false),
  };
  const action = actions[event.key];
  const typed = event.key.length === 1 && startingWith(event.key, [...rows.slice(index + 1), ...rows]);
  if (!action && !typed) return;
  event.preventDefault();
  if (action) action();
  else if (typed) select(tree, typed);
}

function startingWith(letter: string, rows: Row[]): Row | undefined {
  return rows.find((row) => "entry" in row && row.entry.name.toLowerCase().startsWith(letter.toLowerCase()));
}
