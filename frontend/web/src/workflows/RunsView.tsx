import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import { t } from "../i18n";
import { age } from "../i18n/format";
import { harnessName } from "../state/harnesses";
import { usePolled } from "../state/polling";
import { ErrorText } from "../ui/action";
import { Prose } from "../ui/Callout";
import { Link } from "../ui/Link";
import { Pane } from "../views/Pane";
import { paneUrl } from "../workspace/panes";
import { Details } from "./Details";
import { RunById } from "./RunById";
import { progressOf, StateLabel } from "./states";

const REFRESH_MS = 2_000;

export function RunsView() {
  const workflows = usePolled(() => reply(api.GET("/api/v1/workflows")), REFRESH_MS, []);
  const found = usePolled(() => reply(api.GET("/api/v1/runs", { params: { query: { loose: true } } })), REFRESH_MS, []);
  const [chosen, setChosen] = useState<string>();
  return (
    <Pane title={t("workflows.runs")}>
      <div class="sections">
        <div class="column">
          <ErrorText error={workflows.error ?? found.error} />
          <section aria-label={t("workflows.workflows")}>
            <h2>{t("workflows.workflows")}</h2>
            {workflows.value?.length === 0 && <Hint text={t("workflows.none")} />}
            <ul class="boxed">
              {workflows.value?.map((workflow) => (
                <li key={workflow.id}>
                  <Link to={paneUrl("workflow", { workflow: workflow.id })}>
                    <Heading title={workflow.title} facts={progressOf(workflow)} created={workflow.created} />
                    <StateLabel state={workflow.state} />
                  </Link>
                </li>
              ))}
            </ul>
          </section>
          <section aria-label={t("workflows.single")}>
            <h2>{t("workflows.single")}</h2>
            {found.value?.runs.length === 0 && <Hint text={t("workflows.noRuns")} />}
            {found.value?.silent.map(({ host, reason }) => (
              <Hint key={host} text={reason} />
            ))}
            <ul class="boxed">
              {found.value?.runs.map(({ id, title, state, created, spec, attempts }) => (
                <li key={id}>
                  <button type="button" aria-pressed={id === chosen} onClick={() => setChosen(id)}>
                    <Heading
                      title={title}
                      facts={`${harnessName(spec)} · ${attempts.at(-1)?.host}`}
                      created={created}
                    />
                    <StateLabel state={state} waiting={attempts.at(-1)?.waiting} />
                  </button>
                </li>
              ))}
            </ul>
          </section>
        </div>
      </div>
      {chosen && (
        <Details key={chosen} onClose={() => setChosen(undefined)}>
          <RunById id={chosen} />
        </Details>
      )}
    </Pane>
  );
}

function Heading({ title, facts, created }: { title: string; facts: string; created: number }) {
  return (
    <span class="runs-heading">
      <strong class="ellipsis">{title}</strong>
      <span class="footnote">{`${facts} · ${age(Date.now() - created)}`}</span>
    </span>
  );
}

function Hint({ text }: { text: string }) {
  return (
    <p class="footnote">
      <Prose text={text} />
    </p>
  );
}
