import { api, reply } from "../api/client";
import { t } from "../i18n";
import { Screen } from "../terminal/TerminalView";
import { Confirm } from "../ui/Confirm";
import { showOverlay } from "../ui/overlays";
import { Pane } from "../views/Pane";

export function KeptTerminal(path: { host: string; terminal: string }) {
  const params = { path: { host: path.host, terminal: path.terminal } };
  const end = () => reply(api.DELETE("/api/v1/hosts/{host}/keeper/terminals/{terminal}", { params }));
  const verb = t("keeper.endTerminal");
  const ask = () =>
    showOverlay((close) => <Confirm title={verb} help={t("keeper.endHelp")} verb={verb} act={end} onClose={close} />);
  return (
    <Pane
      title={t("keeper.terminal")}
      subtitle={path.host}
      actions={
        <button type="button" class="button" onClick={ask}>
          {verb}
        </button>
      }
    >
      <Screen path={`hosts/${encodeURIComponent(path.host)}/keeper/terminals/${encodeURIComponent(path.terminal)}`} />
    </Pane>
  );
}
