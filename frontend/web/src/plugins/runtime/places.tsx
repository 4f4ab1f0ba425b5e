/** The places where a plugin draws, whether in a frame or by its trusted module. */
import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import type { Item } from "../../api/types";
import { type ItemProps, itemRenderers, itemViews } from "../../chat/renderers";
import { t } from "../../i18n";
import { open } from "../../router";
import { Icon } from "../../ui/Icon";
import { late } from "../../ui/late";
import { Pane } from "../../views/Pane";
import { activeSession, type Context } from "../../workspace/context";
import { paneUrl, registerPane } from "../../workspace/panes";
import { sidebarPanels, viewers } from "../../workspace/slots";
import { type ActivePlugin, iconOf, type Undo } from "./ActivePlugin";
import type { Place } from "./types";
import "./runtime.css";

/** What a place is about. */
export interface Subject {
  session?: string;
  item?: Item;
  file?: { path: string; line?: number; text?: string; bytes?: Uint8Array };
}

export interface BodyProps extends Subject {
  title: string;
  /** As high as its content. Otherwise it fills the place. */
  fitted?: boolean;
}

export type Drawn = Place & { Body: ComponentType<BodyProps> };

const FileContent = late(async () => (await import("./FileContent")).FileContent);

export function addPane(plugin: ActivePlugin, pane: Drawn): Undo {
  const title = () => plugin.translate(pane.title);
  return registerPane<{ session?: string }>(plugin.scoped(pane.id), {
    path: `plugin/${plugin.id}/${pane.id}`,
    title,
    icon: iconOf(pane),
    component: ({ session }) => (
      <Pane title={title()} subtitle={t("pluginPage.from", { plugin: plugin.name })}>
        <pane.Body title={title()} session={session} />
      </Pane>
    ),
  });
}

export function openPane(plugin: ActivePlugin, pane: string, { session }: Context): void {
  open(paneUrl(plugin.scoped(pane), { session: session?.id }), { beside: session !== undefined });
}

export function addSidebarPanel(plugin: ActivePlugin, panel: Drawn): Undo {
  function Panel() {
    const title = plugin.translate(panel.title);
    const [shown, setShown] = useState(true);
    return (
      <section class="plugin-panel" aria-label={title}>
        <button type="button" class="sidebar-link" aria-expanded={shown} onClick={() => setShown(!shown)}>
          <Icon name={iconOf(panel)} />
          <span class="spacer ellipsis">{title}</span>
          <Icon name="chevron" />
        </button>
        {shown && <panel.Body title={title} session={activeSession.value?.id} fitted />}
      </section>
    );
  }
  return sidebarPanels.register(plugin.scoped(panel.id), {
    component: Panel,
    when: panel.when ?? undefined,
    order: 70,
  });
}

export function addViewer(plugin: ActivePlugin, { id, when, Body, ...viewer }: Drawn): Undo {
  const title = () => plugin.translate(viewer.title);
  return viewers.register(plugin.scoped(id), {
    title,
    when: when ?? undefined,
    order: when ? 10 : 110, // One that takes every file is only on offer.
    component: (props) => <FileContent {...props} title={title()} Body={Body} />,
  });
}

/** The caption says whose drawing it is, and leads to what the agent really wrote. */
export function addItemRenderer(plugin: ActivePlugin, renderer: Drawn): Undo {
  if (!renderer.when) throw new Error("An item renderer needs a condition, such as item.kind == 'plan'");
  function View(props: ItemProps) {
    const title = plugin.translate(renderer.title);
    const [original, setOriginal] = useState(false);
    const Original = itemRenderers.get(props.item.kind);
    return (
      <div class="plugin-item">
        {original && Original ? (
          <Original {...props} />
        ) : (
          <renderer.Body title={title} session={props.session} item={props.item} fitted />
        )}
        <p class="footnote">
          <Icon name={iconOf(renderer)} />
          <span class="ellipsis">{t("pluginPage.from", { plugin: plugin.name })}</span>
          <button type="button" class="text-button" onClick={() => setOriginal(!original)}>
            {original ? title : t("pluginPage.original")}
          </button>
        </p>
      </div>
    );
  }
  return itemViews.register(plugin.scoped(renderer.id), { component: View, when: renderer.when });
}
