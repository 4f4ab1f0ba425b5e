import { t } from "../../i18n";
import { Markdown } from "../../markdown/Markdown";
import { Icon } from "../../ui/Icon";
import type { ItemProps } from "../renderers";

const STEP_ICONS = { pending: "circle", in_progress: "progress", completed: "done" } as const;

export function Plan({ item: { text, steps, status } }: ItemProps<"plan">) {
  const done = steps.filter((step) => step.status === "completed").length;
  return (
    <div class="plan">
      <p class="plan-title">
        <strong>{t("chat.plan")}</strong>
        {steps.length > 0 && <span class="muted">{t("chat.planProgress", { done, total: steps.length })}</span>}
      </p>
      {text && <Markdown text={text} streaming={status === "open"} />}
      {steps.length > 0 && <Steps steps={steps} />}
    </div>
  );
}

export function Steps({ steps }: Pick<ItemProps<"plan">["item"], "steps">) {
  return (
    <ol class="steps">
      {steps.map((step, index) => (
        <li key={index} data-status={step.status}>
          <Icon name={STEP_ICONS[step.status]} label={t(`step.${step.status}`)} />
          {step.text}
        </li>
      ))}
    </ol>
  );
}
