import { useState } from "preact/hooks";
import { t } from "../i18n";
import { exactTime } from "../i18n/format";
import "./chart.css";

export interface Point {
  time: number;
  value: number;
}

interface Props {
  title: string;
  /** The oldest first. */
  points: readonly Point[];
  format(value: number): string;
  formatTime?(time: number): string;
  /** The scale reaches at least this, so that noise does not look like a peak. */
  least: number;
  /** Points further apart than this are not joined. */
  gapMs?: number;
}

/** A value over time. The pointer, a finger or the arrow keys read single points. */
export function Chart({ title, points, format, formatTime = exactTime, least, gapMs = Infinity }: Props) {
  const [pointed, setPointed] = useState<number>();
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return <p class="chart footnote">{t("chart.empty", { title })}</p>;

  const peak = Math.max(...points.map(({ value }) => value));
  const top = Math.max(peak, least);
  const span = last.time - first.time;
  const x = ({ time }: Point) => (span ? (100 * (time - first.time)) / span : 100);
  const y = ({ value }: Point) => 100 - (100 * value) / top;
  const shown = points.find(({ time }) => time >= (pointed ?? last.time)) ?? last;
  const runs = unbroken(points, gapMs);
  const line = (run: Point[]) => run.map((point) => `${x(point)},${y(point)}`).join(" ");
  const area = (run: Point[]) => line([...run, ...run.map(({ time }) => ({ time, value: 0 })).reverse()]);

  return (
    <figure class="chart">
      <figcaption>
        <span class="muted">{title}</span>
        <strong>{format(shown.value)}</strong>
        <span class="footnote spacer">{pointed !== undefined && formatTime(shown.time)}</span>
        <span class="footnote">{t("chart.peak", { value: format(peak) })}</span>
      </figcaption>
      <div class="chart-scale footnote" aria-hidden="true">
        <span>{format(top)}</span>
        <span>{format(0)}</span>
      </div>
      <div class="chart-plot">
        <svg aria-hidden="true">
          <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
            {runs.map((run, index) => (
              <g key={index}>
                <polygon points={area(run)} />
                <polyline points={line(run)} />
              </g>
            ))}
          </svg>
          <circle cx={`${x(shown)}%`} cy={`${y(shown)}%`} r="3.5" />
        </svg>
        <input
          type="range"
          max={points.length - 1}
          value={points.indexOf(shown)}
          aria-label={title}
          aria-valuetext={`${format(shown.value)}, ${formatTime(shown.time)}`}
          onInput={(event) => setPointed(points[event.currentTarget.valueAsNumber]?.time)}
          onPointerMove={({ offsetX, currentTarget }) =>
            setPointed(first.time + (span * offsetX) / currentTarget.clientWidth)
          }
          onMouseLeave={() => setPointed(undefined)}
          onBlur={() => setPointed(undefined)}
        />
      </div>
      <div class="chart-times footnote">
        <span>{formatTime(first.time)}</span>
        <span>{formatTime(last.time)}</span>
      </div>
    </figure>
  );
}

function unbroken(points: readonly Point[], gapMs: number): Point[][] {
  const runs: Point[][] = [];
  for (const point of points) {
    const previous = runs.at(-1)?.at(-1);
    if (previous && point.time - previous.time <= gapMs) runs.at(-1)?.push(point);
    else runs.push([point]);
  }
  return runs;
}
