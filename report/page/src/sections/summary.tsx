import { Badge, Bar, Facts, Path } from "../parts";
import type { Result, Subject } from "../report";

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

export function Figures({ cards, lines }: Result["figures"]) {
  return (
    <div class="stack">
      <dl class="figures">
        {cards.map(({ label, value, note, bar }) => (
          <div class="card">
            <dt>{label}</dt>
            <dd>
              <strong>{value}</strong>
              {bar.length > 0 && <Bar parts={bar} />}
              <span class="muted clauses">
                {note.split(/(?<=, )/).map((clause) => (
                  <span>{clause}</span>
                ))}
              </span>
            </dd>
          </div>
        ))}
      </dl>
      <Facts rows={lines} />
    </div>
  );
}
