import { Device, type SectionProps, useHead } from "../parts";

/** The subgraphs in running order, with the bytes that cross into each. */
export function Sequence({ subject: { result }, show }: SectionProps) {
  const [head, more] = useHead(result.subgraphs, 12);
  return (
    <section aria-label="Subgraphs">
      <h2>
        Subgraphs <small>In running order, with the bytes that cross into each</small>
      </h2>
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
