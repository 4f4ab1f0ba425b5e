/** Puts what a manifest declares into the page's registries. */
import { draftOf, NEW_SESSION } from "../../composer/draft";
import { t } from "../../i18n";
import { open, paths } from "../../router";
import { toast } from "../../ui/overlays";
import type { Context } from "../../workspace/context";
import type { ActivePlugin, Undo } from "./ActivePlugin";
import { call } from "./calls";
import { addCommand, addKeyBinding, addMenuEntry, addStatusChip, addTheme } from "./controls";
import { Frame } from "./Frame";
import { addItemRenderer, addPane, addSidebarPanel, addViewer, type Drawn, openPane } from "./places";
import type { DeclaredCommand, Place } from "./types";

export function addDeclared(plugin: ActivePlugin): void {
  const declared = plugin.manifest.contributes ?? {};
  function addEach<Entry extends object>(
    field: keyof typeof declared,
    entries: Entry[] | undefined,
    register: (plugin: ActivePlugin, entry: Entry) => Undo,
  ) {
    for (const [index, entry] of (entries ?? []).entries())
      plugin.add(`contributes.${field}[${index}]`, entry, register);
  }
  const framed = ({ page, ...place }: Place & { page: string }): Drawn => ({
    ...place,
    Body: (props) => <Frame plugin={plugin} page={page} {...props} />,
  });
  const runnable = (command: DeclaredCommand) => ({
    ...command,
    run: (context: Context) => run(plugin, command, context),
  });
  const unopened = declared.panes?.filter(({ id }) => !declared.commands?.some(({ pane }) => pane === id));

  addEach("panes", declared.panes?.map(framed), addPane);
  addEach("sidebar_panels", declared.sidebar_panels?.map(framed), addSidebarPanel);
  addEach("viewers", declared.viewers?.map(framed), addViewer);
  addEach("item_renderers", declared.item_renderers?.map(framed), addItemRenderer);
  addEach("commands", declared.commands?.map(runnable), addCommand);
  for (const pane of unopened ?? []) {
    const place = `contributes.panes[${declared.panes?.indexOf(pane)}]`;
    plugin.add(place, runnable({ ...pane, id: `open.${pane.id}`, pane: pane.id }), addCommand);
  }
  addEach("menus", declared.menus, addMenuEntry);
  addEach("key_bindings", declared.key_bindings, addKeyBinding);
  addEach("status_chips", declared.status_chips, addStatusChip);
  addEach("themes", declared.themes, addTheme);
}

async function run(plugin: ActivePlugin, { title, pane, prompt, operation }: DeclaredCommand, context: Context) {
  const { session } = context;
  if (pane) openPane(plugin, pane, context);
  if (prompt) {
    const draft = draftOf(session?.id ?? NEW_SESSION);
    draft.type([draft.text, plugin.translate(prompt)].filter(Boolean).join("\n"));
    open(session ? paths.session(session.id) : paths.new);
  }
  if (operation) {
    const host = plugin.manifest.runs_on === "hosts" ? session?.host : undefined;
    const result = await call(plugin, "operations.run", { id: operation, host, arguments: { session: session?.id } });
    toast(typeof result === "string" ? result : t("pluginPage.done", { title: plugin.translate(title) }));
  }
}
