import { Bar, Table, useHead } from "../parts";
import type { Result } from "../report";

export function Operators(props: { result: Result; onChoose: (op: string) => void }) {
  const [head, more] = useHead(props.result.operators, 14);
  const headings = [
    <th>Operator</th>,
    <th colSpan={2}>Layers on target</th>,
    <th class="number">Compute</th>,
  ];
  return (
    <div class="card">
      <Table label="Operators" head={headings}>
        {head.map(({ op, layers, onTarget, compute }) => (
          <tr>
            <td class="wraps">
              <button class="link" title="List its layers" onClick={() => props.onChoose(op)}>
                {op}
              </button>
            </td>
            <td class="gauge">
              <Bar
                parts={[
                  { name: "target", share: onTarget / layers },
                  { name: "fallback", share: 1 - onTarget / layers },
                ]}
              />
            </td>
            <td class="number">
              {onTarget} of {layers}
            </td>
            <td class="number">{compute}</td>
          </tr>
        ))}
      </Table>
      {more}
    </div>
  );
}
