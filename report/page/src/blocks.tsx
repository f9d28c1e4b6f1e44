// Draws a View of report/view/, whatever it holds.
import { anchorOf, Path, Section, Table } from "./parts";
import { Plot } from "./plot";
import type { ViewSection, TableBlock } from "./report";

/** A row's address is that of its section and its number, as in #layers-3. */
function Rows({ title, kind, columns, rows, rest }: TableBlock & { title: string }) {
  const wide = kind === "list" ? columns.length : columns.findIndex((one) => !one.holdsNumbers);
  const classOf = (at: number) =>
    at === wide ? "wide" : columns[at]?.holdsNumbers ? "number" : "";
  const head = columns.map(({ heading }, at) => <th class={classOf(at)}>{heading}</th>);
  return (
    <div class={`card ${kind}`}>
      <Table label={title || "Summary"} head={columns.some(({ heading }) => heading) && head}>
        {rows.map(({ cells, details }, index) => (
          <tr id={title ? `${anchorOf(title)}-${index}` : undefined}>
            {cells.map((cell, at) => (
              <td class={classOf(at)}>
                {at === wide ? <Path text={cell} /> : cell}
                {at === wide && details.map((detail) => <p class="muted">{detail}</p>)}
              </td>
            ))}
          </tr>
        ))}
      </Table>
      <p class="muted">{rest}</p>
    </div>
  );
}

function Blocks({ title, blocks }: ViewSection) {
  return (
    <div class="stack">
      {blocks.map((block) => {
        if ("points" in block) return <Plot title={title} {...block} />;
        if ("rows" in block) return <Rows title={title} {...block} />;
        return (
          <p class={block.kind === "headline" ? "verdict" : "muted"}>
            <span>{block.text}</span>
          </p>
        );
      })}
    </div>
  );
}

export function Sections({ sections }: { sections: ViewSection[] }) {
  return sections.map((section) =>
    section.title ? (
      <Section id={anchorOf(section.title)} title={section.title}>
        <Blocks {...section} />
      </Section>
    ) : (
      <Blocks {...section} />
    ),
  );
}
