import { Badge, Bar, CoverageBar, Path } from "../parts";
import type { Result, Subject } from "../report";

export const figureNames = [
  ["compute", "Compute on target"],
  ["layers", "Layers on target"],
  ["crossing", "Crossing between devices"],
  ["time", "Estimated time"],
] as const;

export function Headline({ model, result }: Subject) {
  return (
    <div class="headline">
      <h1 tabIndex={-1}>
        <Path text={model.name} /> <span class="muted">on</span> {result.target}
      </h1>
      <p class="verdict">
        <Badge word={result.verdict} /> <span>{result.sentence}</span>
      </p>
      <p class="muted">{[result.description, model.inputs].filter(Boolean).join(" · ")}</p>
      <p class="muted">{result.remarks}</p>
    </div>
  );
}

export function Figures({ result }: { result: Result }) {
  return (
    <dl class="figures">
      {figureNames.map(([key, name]) => {
        const { value, note, share } = result.figures[key];
        return (
          <div class="card">
            <dt>{name}</dt>
            <dd>
              <strong>{value}</strong>
              {share !== null && <CoverageBar share={share} />}
              {key === "time" && result.time.parts.length > 0 && <Bar parts={result.time.parts} />}
              <span class="muted clauses">
                {note.split(/(?<=, )/).map((clause) => (
                  <span>{clause}</span>
                ))}
              </span>
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
