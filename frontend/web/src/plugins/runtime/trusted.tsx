/** Runs a plugin's module in the page itself, and gives it version 1 of the API. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { open } from "../../router";
import { toast } from "../../ui/overlays";
import { currentContext } from "../../workspace/context";
import type { ActivePlugin, Undo } from "./ActivePlugin";
import { call, onMessage } from "./calls";
import { addCommand, addKeyBinding, addMenuEntry, addStatusChip, addTheme } from "./controls";
import {
  addItemRenderer,
  addPane,
  addSidebarPanel,
  addViewer,
  type BodyProps,
  type Drawn,
  openPane,
  type Subject,
} from "./places";
import type { Place } from "./types";

const API_VERSION = 1;
const NAME = /^[a-z0-9][a-z0-9_-]*$/;

/** Fills an empty element, again for each new subject. It may return a function that cleans up. */
type Draw = (element: HTMLElement, subject: Subject) => Undo | undefined;
type Register<Entry> = (plugin: ActivePlugin, entry: Entry) => Undo;

export async function runModule(plugin: ActivePlugin, file: string): Promise<void> {
  try {
    const url = await plugin.fileUrl(file);
    if (plugin.stopped.aborted) return;
    const { activate } = await import(/* @vite-ignore */ url);
    if (typeof activate !== "function") throw new Error("It exports no function `activate`");
    if (!plugin.stopped.aborted) await activate(apiFor(plugin));
  } catch (error) {
    plugin.report(file, error);
  }
}

function apiFor(plugin: ActivePlugin) {
  /** A manifest's entries are checked by the host, and a module's only here. */
  function offer<Entry extends object>(kind: string, register: Register<Entry>) {
    return (entry: Entry) =>
      plugin.add(kind, entry, () => {
        const { id, title } = entry as Partial<Place>;
        if ((id ?? title) !== undefined && !(NAME.test(id ?? "") && typeof title === "string")) {
          throw new Error(`It needs a title, and an id that fits ${NAME}`);
        }
        return register(plugin, entry);
      });
  }
  const offerPlace = (kind: string, register: Register<Drawn>) =>
    offer<Place & { draw: Draw }>(kind, (_, place) => register(plugin, { ...place, Body: bodyOf(plugin, place) }));
  return Object.freeze({
    version: API_VERSION,
    stopped: plugin.stopped,
    addPane: offerPlace("pane", addPane),
    addSidebarPanel: offerPlace("sidebar panel", addSidebarPanel),
    addViewer: offerPlace("viewer", addViewer),
    addItemRenderer: offerPlace("item renderer", addItemRenderer),
    addCommand: offer("command", addCommand),
    addMenuEntry: offer("menu entry", addMenuEntry),
    addKeyBinding: offer("key binding", addKeyBinding),
    addStatusChip: offer("status chip", addStatusChip),
    addTheme: offer("theme", addTheme),
    call: (method: string, params: unknown = {}) => call(plugin, method, params),
    onMessage: (listener: (message: unknown) => void) => plugin.add("listener", {}, () => onMessage(plugin, listener)),
    translate: (text: string) => plugin.translate(text),
    openPane: (id: string) => openPane(plugin, id, currentContext()),
    open: (url: string) => open(url),
    toast: (text: string) => toast(`${text}`),
  });
}

function bodyOf(plugin: ActivePlugin, { id, draw }: Place & { draw: Draw }) {
  return ({ session, item, file, fitted }: BodyProps) => {
    const element = useRef<HTMLDivElement>(null);
    useLayoutEffect(() => {
      const { current } = element;
      const cleanUp = current && attempt(plugin, id, () => draw(current, { session, item, file }));
      return () => {
        if (typeof cleanUp === "function") attempt(plugin, id, cleanUp);
        current?.replaceChildren();
      };
    }, [session, item, file]);
    return <div ref={element} class="plugin-body" data-fitted={fitted} />;
  };
}

function attempt<Result>(plugin: ActivePlugin, place: string, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    plugin.report(place, error);
  }
}
