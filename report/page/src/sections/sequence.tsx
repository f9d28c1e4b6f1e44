import { Device, type SectionProps, useHead } from "../parts";
import type { Result } from "../report";

const shownAtFirst = 6;

/** Every subgraph, as wide as its share of the layers: the target's above, the fallback's below. */
function Ribbon({ subgraphs }: Pick<Result, "subgraphs">) {
  const paths = { target: "", fallback: "" };
  let width = 0;
  for (const { site, layers } of subgraphs) {
    paths[site] += `M${width},${site === "target" ? 0 : 1}h${layers.length}v1H${width}z`;
    width += layers.length;
  }
  return (
    <svg class="ribbon" viewBox={`0 0 ${width} 2`} preserveAspectRatio="none" aria-hidden="true">
      <path class="target" d={paths.target} />
      <path class="fallback" d={paths.fallback} />
    </svg>
  );
}

/** The subgraphs in running order, with the bytes that cross into each. */
export function Sequence({ subject: { result }, show }: SectionProps) {
  const [head, more] = useHead(result.subgraphs, shownAtFirst);
  return (
    <section aria-label="Subgraphs">
      <h2>
        Subgraphs <small>In running order, with the bytes that cross into each</small>
      </h2>
      {result.subgraphs.length > shownAtFirst && <Ribbon subgraphs={result.subgraphs} />}
      <ol class="sequence">
        {head.map(({ site, size, operators, receives }, subgraph) => (
          <li>
            {subgraph > 0 && <span class="crossing">{receives}</span>}
            <button class={`stage ${site}`} title={operators} onClick={() => show({ subgraph })}>
              <span>
                <Device result={result} site={site} /> <span class="muted">#{subgraph}</span>
              </span>
              <span>{size}</span>
            </button>
          </li>
        ))}
      </ol>
      {more}
    </section>
  );
}
