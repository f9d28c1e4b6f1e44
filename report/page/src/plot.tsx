import { anchorOf } from "./parts";
import type { PlotBlock } from "./report";

const [width, height] = [1200, 340];
const [left, right] = [72, width - 16];
// Values that are off the scale have a rail of their own, above or below it.
const rails = { above: 14, below: height - 44 };
const [top, bottom] = [rails.above + 26, rails.below - 26];

/** At least 1, and 1, 2 or 5 times a power of ten, so that about seven steps cover the span. */
function stepOver(span: number): number {
  const least = Math.max(span / 7, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  return ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power;
}

function multiples(step: number, first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** Round values that enclose all the others. */
function ticksAround(values: number[]): number[] {
  if (values.length === 0) return [];
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const step = stepOver(most - least);
  const first = Math.floor(least / step);
  return multiples(step, first, Math.max(Math.ceil(most / step), first + 1));
}

function Level({ y, kind, label }: { y: number; kind: string; label: string }) {
  return (
    <g class={kind}>
      <path d={`M${left} ${y}H${right}`} />
      <text x={kind === "limit" ? right : left - 8} y={y + (kind === "limit" ? -5 : 4)}>
        {label}
      </text>
    </g>
  );
}

export function Plot({ title, points, level, place, ...plot }: PlotBlock & { title: string }) {
  const values = points.map(({ value }) => value);
  const ticks = ticksAround([...values, level?.[0]].filter((value) => typeof value === "number"));
  const [lowest = 0, highest = 1] = [ticks[0], ticks.at(-1)];
  const x = (index: number) => left + ((index + 0.5) / points.length) * (right - left);
  const y = (value: (typeof values)[number]) =>
    typeof value === "string"
      ? rails[value]
      : bottom - ((value - lowest) / (highest - lowest)) * (bottom - top);
  const tickLabel = (tick: number) =>
    plot.isLogarithmic ? (Math.abs(tick) > 4 ? `1e${tick}` : Number(`1e${tick}`)) : tick;
  const pen = (index: number) => (typeof values[index - 1] === "number" ? "L" : "M");
  const line = values.map((v, at) => (typeof v === "number" ? `${pen(at)}${x(at)} ${y(v)}` : ""));
  const step = stepOver(points.length / 2);
  const radius = Math.min(Math.max((right - left) / points.length, 2), 4);
  const isPlaceOnTheRight = place !== null && 2 * place[0] >= points.length;
  return (
    <div class="card scroller" tabIndex={0}>
      <p class="muted">{plot.note}</p>
      <svg class="plot" viewBox={`0 0 ${width} ${height}`} role="group" aria-label={title}>
        <Level y={rails.above} kind="rail" label={plot.above} />
        <Level y={rails.below} kind="rail" label={plot.below} />
        {ticks.map((tick) => (
          <Level y={y(tick)} kind="tick" label={`${tickLabel(tick)}${plot.unit}`} />
        ))}
        {level && <Level y={y(level[0])} kind="limit" label={level[1]} />}
        <g class="axis" transform={`translate(0 ${rails.below + 20})`}>
          {multiples(step, 0, Math.floor((points.length - 1) / step)).map((index) => (
            <text x={x(index)}>{index}</text>
          ))}
          <text x={(left + right) / 2} y={18}>
            {plot.axis}
          </text>
        </g>
        <path class="line" d={line.join("")} />
        {place && (
          <g class={isPlaceOnTheRight ? "place" : "place early"}>
            <path d={`M${x(place[0])} ${rails.above}V${rails.below}`} />
            <text x={x(place[0]) + (isPlaceOnTheRight ? -6 : 6)} y={rails.above + 18}>
              {place[1]}
            </text>
          </g>
        )}
        {points.map(({ value, label, isHollow }, index) => (
          <a href={`#${anchorOf(plot.rowsIn)}-${index}`} tabindex={-1}>
            <circle class={isHollow ? "hollow" : ""} cx={x(index)} cy={y(value)} r={radius}>
              <title>{label}</title>
            </circle>
          </a>
        ))}
      </svg>
    </div>
  );
}
