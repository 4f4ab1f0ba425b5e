import { t } from "../i18n";
import { type ChipProps, statusChips } from "../status/StatusBar";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";

const BudgetsDialog = late(async () => (await import("./Budgets")).BudgetsDialog);

function showBudgets(session: string) {
  showOverlay((close) => <BudgetsDialog session={session} onClose={close} />);
}

registerCommand("session.budgets", {
  title: () => t("budget.command"),
  icon: "chart",
  when: "session && session.state != 'stale'",
  menus: ["session"],
  order: 89,
  run: ({ session }) => session && showBudgets(session.id),
});

function Paused({ session: { id, failure } }: ChipProps) {
  if (failure?.code !== "budget_spent") return null;
  return (
    <button type="button" class="text-button" aria-haspopup="dialog" onClick={() => showBudgets(id)}>
      {t("budget.raise")}
    </button>
  );
}

statusChips.register("budget", Paused);
