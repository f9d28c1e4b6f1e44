import { Sections } from "../blocks";
import { Bar, Device, LayerLink, type SectionProps, Table } from "../parts";
import { at } from "../report";

function Expenses({ subject, show }: SectionProps) {
  const { result } = subject;
  const largest = at(result.time.expenses, 0).share[0];
  const rest = ["Cost", "On", "Bound"].map((name) => <th>{name}</th>);
  return (
    <Table
      label="Largest costs"
      head={[<th class="number">Estimate</th>, <th colSpan={2}>Share</th>, rest]}
    >
      {result.time.expenses.map(({ layer, what, time, share: [share, percentage] }) => {
        const placement = layer === null ? undefined : at(result.placements, layer);
        return (
          <tr>
            <td class="number">{time}</td>
            <td class="number">{percentage}</td>
            <td class="gauge">
              <Bar parts={[{ name: placement?.site ?? "transfer", share: share / largest }]} />
            </td>
            <td class="wide" colSpan={placement ? 1 : 3}>
              {layer === null ? what : <LayerLink subject={subject} show={show} layer={layer} />}
            </td>
            {placement && (
              <>
                <td>
                  <Device result={result} site={placement.site} />
                </td>
                <td>{placement.bound}</td>
              </>
            )}
          </tr>
        );
      })}
    </Table>
  );
}

export function TimeSpent(props: SectionProps) {
  const { parts, expenses, figures, remarks } = props.subject.result.time;
  return (
    <div class="card stack">
      {parts.length > 0 && <Bar parts={parts} />}
      <ul class="legend">
        {parts.map(({ name, text }) => (
          <li>
            <Bar parts={[{ name, share: 1 }]} /> {name} <strong>{text}</strong>
          </li>
        ))}
      </ul>
      {expenses.length > 0 && <Expenses {...props} />}
      <p class="muted">{remarks || "There is no estimate."}</p>
      {figures.length > 0 && (
        <details>
          <summary>The figures behind the estimate</summary>
          <Sections sections={figures} />
        </details>
      )}
    </div>
  );
}
