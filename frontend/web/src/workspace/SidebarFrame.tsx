import { t } from "../i18n";
import { activeUrl, paths } from "../router";
import { Guarded } from "../ui/Guarded";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { MenuButton } from "../ui/Menu";
import { menuItems, runCommand } from "./commands";
import { currentContext } from "./context";
import { matching, sidebarPanels } from "./slots";

export function SidebarFrame() {
  return (
    <aside class="sidebar">
      <header class="bar">
        <Link to={paths.home} class="brand">
          <Icon name="logo" />
          {t("app.name")}
        </Link>
        <Link to={paths.new} class="button">
          <Icon name="plus" />
          {t("new.title")}
        </Link>
      </header>
      {matching(sidebarPanels, currentContext()).map(([id, panel]) => (
        <Guarded key={id}>
          <panel.component />
        </Guarded>
      ))}
      <footer>
        <Link to={paths.fleet} class="button quiet small" current={activeUrl.value === paths.fleet}>
          <Icon name="host" />
          {t("fleet.title")}
        </Link>
        <span class="spacer" />
        <button
          type="button"
          class="button quiet square"
          aria-label={t("palette.title")}
          title={t("palette.title")}
          onClick={() => runCommand("palette.open")}
        >
          <Icon name="search" />
        </button>
        <MenuButton label={t("workspace.more")} items={() => menuItems("sidebar")} />
      </footer>
    </aside>
  );
}
