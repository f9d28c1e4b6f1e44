import { Badge, Bar, Path, Table } from "../parts";
import { at, type Model, type Report, type Result } from "../report";
import { Checks } from "./checks";

function Badges({ judgement, verdict }: Result) {
  return (
    <>
      {judgement && <Badge lead="check" word={judgement.outcome} />} <Badge word={verdict} />
    </>
  );
}

function ModelName({ model }: { model: Model }) {
  return (
    <th scope="row" class="wide">
      <Path text={model.name} />
      <div class="muted">{model.inputs}</div>
    </th>
  );
}

function Cell({ result, index }: { result: Result; index: number }) {
  const figures = result.figures.cards.filter(({ column }) => column);
  const bar = figures[0]?.bar ?? [];
  return (
    <a class="cell" href={`#r${index}`}>
      <span>
        <Badges {...result} />
      </span>
      <span>{result.sentence}</span>
      {bar.length > 0 && <Bar parts={bar} />}
      <span class="muted">
        {figures.map(({ column, value }) => `${column} ${value}`).join(" · ")}
      </span>
    </a>
  );
}

function ModelsByTargets({ report }: { report: Report }) {
  const targets = [...new Set(report.results.map(({ target }) => target))];
  const resultsOf = (model: number, target: string) =>
    report.results.flatMap((r, index) => (r.model === model && r.target === target ? [index] : []));
  return (
    <Table
      label="Results"
      head={["Model", ...targets].map((name) => (
        <th>{name}</th>
      ))}
    >
      {report.models.map((model, row) => (
        <tr>
          <ModelName model={model} />
          {targets.map((target) => (
            <td>
              {resultsOf(row, target).map((index) => (
                <Cell result={at(report.results, index)} index={index} />
              ))}
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

/** One model has room for every figure, with its targets as the rows. */
function TargetsOfOneModel({ report }: { report: Report }) {
  const labels = [
    ...new Set(report.results.flatMap((r) => r.figures.cards.map(({ label }) => label))),
  ];
  const headings = labels.map((label) => <th class="number wraps">{label}</th>);
  return (
    <Table label="Results" head={[<th>Target</th>, <th colSpan={2}>Verdict</th>, headings]}>
      {report.results.map((result, index) => (
        <tr>
          <th scope="row">
            <a href={`#r${index}`}>{result.target}</a>
          </th>
          <td>
            <Badges {...result} />
          </td>
          <td class="wide">{result.sentence}</td>
          {labels.map((label) => (
            <td class="number">
              {result.figures.cards.find((card) => card.label === label)?.value}
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

export function Matrix({ report }: { report: Report }) {
  const only = report.models.length === 1 ? report.models[0] : undefined;
  return (
    <>
      <div class="headline">
        <h1 tabIndex={-1}>{only ? `${only.name} on each target` : "Each model on each target"}</h1>
        <p class="muted">
          Choose a result to open its report. Times are estimates, and ≥ and ≤ mark bounds.
        </p>
      </div>
      {report.gate && <Checks judgement={report.gate} />}
      {report.results.length > 0 && (
        <div class="card">
          {only ? <TargetsOfOneModel report={report} /> : <ModelsByTargets report={report} />}
        </div>
      )}
    </>
  );
}
