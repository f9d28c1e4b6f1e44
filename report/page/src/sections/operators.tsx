import { CoverageBar, Table, useHead } from "../parts";
import type { Result } from "../report";

export function Operators(props: { result: Result; onChoose: (op: string) => void }) {
  const [head, more] = useHead(props.result.operators, 14);
  return (
    <div class="card">
      <Table label="Operators">
        <thead>
          <tr>
            <th>Operator</th>
            <th colSpan={2}>Layers on target</th>
            <th class="number">Compute</th>
          </tr>
        </thead>
        <tbody>
          {head.map(({ op, layers, onTarget, compute }) => (
            <tr>
              <td class="wraps">
                <button class="link" title="List its layers" onClick={() => props.onChoose(op)}>
                  {op}
                </button>
              </td>
              <td class="gauge">
                <CoverageBar share={onTarget / layers} />
              </td>
              <td class="number">
                {onTarget} of {layers}
              </td>
              <td class="number">{compute}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      {more}
    </div>
  );
}
