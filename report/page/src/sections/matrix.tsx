import { Badge, CoverageBar, Path, Table } from "../parts";
import { at, type Model, type Report } from "../report";
import { GateOutcome, outcomeOf } from "./checks";
import { figureNames } from "./summary";

function Badges({ report, index }: { report: Report; index: number }) {
  return (
    <>
      {report.gate && <Badge lead="check" word={outcomeOf(report.gate, index)} />}{" "}
      <Badge word={at(report.results, index).verdict} />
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

function Cell({ report, index }: { report: Report; index: number }) {
  const { figures, sentence } = at(report.results, index);
  return (
    <a class="cell" href={`#r${index}`}>
      <span>
        <Badges report={report} index={index} />
      </span>
      <span>{sentence}</span>
      {figures.compute.share !== null && <CoverageBar share={figures.compute.share} />}
      <span class="muted">
        compute {figures.compute.value} · estimate {figures.time.value}
      </span>
    </a>
  );
}

function ModelsByTargets({ report }: { report: Report }) {
  const targets = [...new Set(report.results.map(({ target }) => target))];
  const resultsOf = (model: number, target: string) =>
    report.results.flatMap((r, index) => (r.model === model && r.target === target ? [index] : []));
  return (
    <Table label="Results">
      <thead>
        <tr>
          <th>Model</th>
          {targets.map((target) => (
            <th>{target}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {report.models.map((model, row) => (
          <tr>
            <ModelName model={model} />
            {targets.map((target) => (
              <td>
                {resultsOf(row, target).map((index) => (
                  <Cell report={report} index={index} />
                ))}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

/** One model has room for every figure, with its targets as the rows. */
function TargetsOfOneModel({ report }: { report: Report }) {
  return (
    <Table label="Results">
      <thead>
        <tr>
          <th>Target</th>
          <th colSpan={2}>Verdict</th>
          {figureNames.map(([, name]) => (
            <th class="number wraps">{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {report.results.map(({ target, sentence, figures }, index) => (
          <tr>
            <th scope="row">
              <a href={`#r${index}`}>{target}</a>
            </th>
            <td>
              <Badges report={report} index={index} />
            </td>
            <td class="wide">{sentence}</td>
            {figureNames.map(([key]) => (
              <td class="number">{figures[key].value}</td>
            ))}
          </tr>
        ))}
      </tbody>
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
      {report.gate && <GateOutcome gate={report.gate} />}
      {report.results.length > 0 && (
        <div class="card">
          {only ? <TargetsOfOneModel report={report} /> : <ModelsByTargets report={report} />}
        </div>
      )}
    </>
  );
}
