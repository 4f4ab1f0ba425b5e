/** The tasks as nested lists, which are also the graph in words. The lines between them are only a picture of that. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { WorkflowTask } from "../api/types";
import { t } from "../i18n";
import { harnessName } from "../state/harnesses";
import { inLayers } from "./layers";
import { StateLabel } from "./states";

/** With more, only the lines of the current task are drawn. */
const ALL_LINES = 60;
const NEEDS_NAMED = 3;

interface Props {
  tasks: WorkflowTask[];
  chosen?: string;
  onChoose(key: string): void;
}

export function Graph({ tasks, chosen, onChoose }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [focused, setFocused] = useState<string>();
  const [places, setPlaces] = useState(new Map<string, HTMLElement>());
  const layers = inLayers(tasks);
  const current = focused ?? chosen ?? layers[0]?.[0]?.key;

  useLayoutEffect(() => {
    const graph = frame.current as HTMLElement;
    const observer = new ResizeObserver(() =>
      setPlaces(new Map([...graph.querySelectorAll("button")].map((node) => [node.value, node]))),
    );
    observer.observe(graph);
    return () => observer.disconnect();
  }, []);

  function move(event: KeyboardEvent, depth: number, index: number) {
    const inLayer = (layer?: WorkflowTask[]) => layer?.[Math.min(index, layer.length - 1)];
    const targets: Record<string, WorkflowTask | undefined> = {
      ArrowLeft: layers[depth]?.[index - 1] ?? layers[depth - 1]?.at(-1),
      ArrowRight: layers[depth]?.[index + 1] ?? layers[depth + 1]?.[0],
      ArrowUp: inLayer(layers[depth - 1]),
      ArrowDown: inLayer(layers[depth + 1]),
      Home: layers[0]?.[0],
      End: layers.at(-1)?.at(-1),
    };
    const target = targets[event.key];
    if (!target || event.altKey || event.metaKey) return;
    event.preventDefault();
    places.get(target.key)?.focus();
  }

  const edges = tasks.flatMap(({ key, needs }) => needs.map((need) => [need, key] as const));
  const near = edges.filter((edge) => edge.some((key) => key === (focused ?? chosen)));
  const neighbours = new Set(near.flat());
  return (
    <div ref={frame} class="workflow-graph">
      <svg aria-hidden="true">
        {(edges.length <= ALL_LINES ? edges : near).map((edge) => (
          <Line key={edge.join(" ")} from={places.get(edge[0])} to={places.get(edge[1])} near={near.includes(edge)} />
        ))}
      </svg>
      {layers.map((layer, depth) => (
        <ul key={depth} aria-label={t("workflows.layer", { number: depth + 1 })}>
          {layer.map((task, index) => (
            <li key={task.key}>
              <button
                type="button"
                value={task.key}
                title={task.title}
                tabIndex={task.key === current ? 0 : -1}
                data-near={neighbours.has(task.key)}
                aria-pressed={task.key === chosen}
                onClick={() => onChoose(task.key)}
                onFocus={() => setFocused(task.key)}
                onKeyDown={(event) => move(event, depth, index)}
              >
                <strong class="ellipsis">{task.title}</strong>
                <StateLabel state={task.state} waiting={task.waiting} />
                <span class="footnote ellipsis">{[harnessName(task), task.host].filter(Boolean).join(" · ")}</span>
                {task.needs.length > 0 && <span class="footnote ellipsis">{needsInWords(task, NEEDS_NAMED)}</span>}
              </button>
            </li>
          ))}
        </ul>
      ))}
    </div>
  );
}

export function needsInWords({ needs }: WorkflowTask, most = needs.length): string {
  const more = needs.length > most ? ` +${needs.length - most}` : "";
  return t("workflows.needs", { keys: needs.slice(0, most).join(", ") + more });
}

/** One that passes behind other tasks is dotted, so that it does not seem to link those. */
function Line({ from, to, near }: { from?: HTMLElement; to?: HTMLElement; near: boolean }) {
  if (!from || !to) return null;
  const [start, end] = [from, to].map((node) => node.offsetLeft + node.offsetWidth / 2);
  const top = from.offsetTop + from.offsetHeight;
  const middle = (top + to.offsetTop) / 2;
  return (
    <path
      class={`${near ? "near" : ""} ${to.offsetTop - top > from.offsetHeight ? "long" : ""}`}
      d={`M${start} ${top}C${start} ${middle} ${end} ${middle} ${end} ${to.offsetTop}`}
    />
  );
}
