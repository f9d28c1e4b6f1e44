import { Badge, Bar, Device, Facts, LayerLink, type SectionProps, Table } from "../parts";
import { at, type Time } from "../report";

function SpecFigures({ figures }: Pick<Time, "figures">) {
  return (
    <details>
      <summary>The figures behind the estimate</summary>
      <Table label="Figures">
        <thead>
          <tr>
            <th>Figure</th>
            <th class="number">Value</th>
            <th>Basis</th>
            <th>Source</th>
          </tr>
        </thead>
        <tbody>
          {figures.map(({ spec, name, value, source, basis }) => (
            <tr>
              <td>
                <code>{name}</code>
                <div class="muted">{spec}</div>
              </td>
              <td class="number">{value}</td>
              <td>
                <Badge word={basis} />
              </td>
              <td class="wide">{source}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </details>
  );
}

function Expenses({ subject, show }: SectionProps) {
  const { result } = subject;
  const largest = at(result.time.expenses, 0).share[0];
  return (
    <Table label="Largest costs">
      <thead>
        <tr>
          <th class="number">Estimate</th>
          <th colSpan={2}>Share</th>
          <th>Cost</th>
          <th>On</th>
          <th>Bound</th>
        </tr>
      </thead>
      <tbody>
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
      </tbody>
    </Table>
  );
}

export function TimeSpent(props: SectionProps) {
  const { parts, notes, expenses, figures, remarks } = props.subject.result.time;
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
      <Facts rows={notes} />
      {expenses.length > 0 && <Expenses {...props} />}
      <p class="muted">{remarks}</p>
      {figures.length > 0 && <SpecFigures figures={figures} />}
    </div>
  );
}
