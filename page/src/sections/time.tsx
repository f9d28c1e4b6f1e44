import { Badge, Bar, Facts, type SectionProps, Table } from "../parts";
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

function Expenses({ subject: { result }, show }: SectionProps) {
  const { expenses } = result.time;
  const largest = at(expenses, 0).share[0];
  return (
    <Table label="Largest costs">
      <thead>
        <tr>
          <th class="number">Estimate</th>
          <th colSpan={2}>Share</th>
          <th>Cost, and what bounds it</th>
        </tr>
      </thead>
      <tbody>
        {expenses.map(({ layer, what, time, share: [share, percentage] }) => {
          const name = layer === null ? "transfer" : at(result.placements, layer).site;
          return (
            <tr>
              <td class="number">{time}</td>
              <td class="number">{percentage}</td>
              <td class="gauge">
                <Bar parts={[{ name, share: share / largest }]} />
              </td>
              <td class="wide">
                {layer === null ? (
                  what
                ) : (
                  <button class="link" onClick={() => show({ layer })}>
                    {what}
                  </button>
                )}
              </td>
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
