/** The open folders of one session, and what is in them. It lasts while its tab is hidden. */
import { computed, signal } from "@preact/signals";
import { type Entry, type Listing, listFolder } from "../api";
import { folderOf, within } from "../urls";

const PAGE = 500;

interface Folder extends Partial<Listing> {
  error?: string;
}

/** An entry, or the line that ends a folder which is not all there: it is loading, empty, refused or has more. */
export type Row = { key: string; path: string; depth: number } & ({ entry: Entry } | { rest: Folder });

export class FolderTree {
  readonly open = signal<ReadonlyMap<string, Folder>>(new Map([["", {}]]));
  readonly selected = signal("");
  readonly rows = computed(() => [...this.rowsOf("", { name: "", kind: "folder", size: null, link: false }, 0)]);
  readonly current = computed(() => this.rows.value.find(({ key }) => key === this.selected.value));
  /** The latest request for each folder. An earlier one's answer is dropped. */
  private readonly loading = new Map<string, Promise<Listing>>();

  constructor(readonly session: string) {}

  refresh(): void {
    for (const path of this.open.value.keys()) this.load(path);
  }

  expand(path: string): void {
    if (this.open.value.has(path)) return;
    this.put(path, {});
    this.load(path);
  }

  collapse(path: string): void {
    if (!path) return;
    this.open.value = new Map([...this.open.value].filter(([other]) => !`${other}/`.startsWith(`${path}/`)));
  }

  reveal(path: string): void {
    for (let folder = folderOf(path); folder; folder = folderOf(folder)) this.expand(folder);
    this.selected.value = path;
  }

  loadMore(path: string): Promise<void> {
    const { entries = [], next } = this.open.value.get(path) ?? {};
    return next ? this.fetch(path, entries, PAGE, next) : this.load(path);
  }

  load(path: string): Promise<void> {
    const shown = this.open.value.get(path)?.entries?.length ?? 0;
    return this.fetch(path, [], Math.min(Math.max(shown, PAGE), 20 * PAGE));
  }

  private async fetch(path: string, earlier: Entry[], limit: number, after?: string): Promise<void> {
    const request = listFolder(this.session, path, limit, after);
    this.loading.set(path, request);
    const folder = await request.then(
      (page): Folder => ({ ...page, entries: [...earlier, ...page.entries] }),
      (error: Error): Folder => ({ entries: earlier, error: error.message }),
    );
    if (this.loading.get(path) !== request) return;
    this.loading.delete(path);
    if (this.open.value.has(path)) this.put(path, folder);
  }

  private put(path: string, folder: Folder): void {
    this.open.value = new Map(this.open.value).set(path, folder);
  }

  private *rowsOf(path: string, entry: Entry, depth: number): Generator<Row> {
    yield { key: path, path, depth, entry };
    const folder = entry.kind === "folder" && this.open.value.get(path);
    if (!folder) return;
    for (const child of folder.entries ?? []) yield* this.rowsOf(within(path, child.name), child, depth + 1);
    if (folder.error || folder.next || !folder.entries?.length) {
      yield { key: `${path}/`, path, depth: depth + 1, rest: folder };
    }
  }
}

/** The folder that a row is, or is in. */
export function folderAt(row?: Row): string {
  if (!row) return "";
  return "entry" in row && row.entry.kind !== "folder" ? folderOf(row.path) : row.path;
}

const trees = new Map<string, FolderTree>();

export function treeOf(session: string): FolderTree {
  const tree = trees.get(session) ?? new FolderTree(session);
  trees.set(session, tree);
  return tree;
}
