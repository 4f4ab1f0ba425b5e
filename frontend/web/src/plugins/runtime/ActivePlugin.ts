import { api, apiUrl, reply } from "../../api/client";
import type { Manifest } from "../../api/types";
import { type IconName, isIcon } from "../../ui/Icon";
import { holds } from "../../workspace/when";
import { nameOf, translate } from "../words";
import { pageProblems } from "./problems";

export type Undo = () => void;

/** One content of an enabled plugin, and all that it has put into the page. */
export class ActivePlugin {
  readonly id: string;
  private readonly stopping = new AbortController();
  readonly stopped = this.stopping.signal;
  /** The host hashes all the files for each key, so frames that appear together share one. */
  private asking?: Promise<{ key: string }>;

  constructor(readonly manifest: Manifest) {
    this.id = manifest.id;
  }

  get name(): string {
    return nameOf(this.manifest);
  }

  translate(text: string): string {
    return translate(this.manifest, text);
  }

  /** An id for the page's registries, which neither the core nor another plugin has. */
  scoped(name: string): string {
    return `plugin.${this.id}.${name}`;
  }

  /** Registers something until the plugin stops, or until the result is called. A failure costs only that entry. */
  add<Entry extends { when?: string | null; icon?: string | null }>(
    place: string,
    entry: Entry,
    register: (plugin: ActivePlugin, entry: Entry) => Undo,
  ): Undo {
    let undo: Undo | undefined;
    const remove = () => {
      undo?.();
      undo = undefined;
    };
    if (this.stopped.aborted) return remove;
    try {
      holds(entry.when ?? undefined, {});
      if (entry.icon && !isIcon(entry.icon)) this.report(place, `There is no icon "${entry.icon}"`);
      undo = register(this, entry);
      this.stopped.addEventListener("abort", remove);
    } catch (error) {
      this.report(place, error);
    }
    return remove;
  }

  report(place: string, error: unknown): void {
    const problem = `${place}: ${error instanceof Error ? error.message : error}`;
    const known = pageProblems.peek()[this.id] ?? [];
    if (this.stopped.aborted || known.includes(problem)) return;
    console.warn(`Plugin ${this.id}, ${problem}`);
    pageProblems.value = { ...pageProblems.peek(), [this.id]: [...known, problem] };
  }

  async fileUrl(path: string): Promise<string> {
    this.asking ??= reply(api.GET("/api/v1/plugins/{plugin}/files", { params: { path: { plugin: this.id } } }));
    const { key } = await this.asking.finally(() => {
      this.asking = undefined;
    });
    return apiUrl(`plugin-files/${this.id}/${key}/${path.split("/").map(encodeURIComponent).join("/")}`);
  }

  stop(): void {
    this.stopping.abort();
    pageProblems.value = { ...pageProblems.peek(), [this.id]: [] };
  }
}

export function iconOf({ icon }: { icon?: string | null }): IconName {
  return icon && isIcon(icon) ? icon : "other";
}
