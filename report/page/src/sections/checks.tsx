// What `opfit check` made of the results.
import type { Show } from "../graph/view";
import { Badge, Hint, useHead } from "../parts";
import type { Judgement } from "../report";

/** Of one result or of the whole, the most urgent first. Checks that passed wait behind a button. */
export function Checks({ judgement, show }: { judgement: Judgement; show?: Show }) {
  const { outcome, sentence, sources, checks } = judgement;
  const notable = checks.filter(({ status }) => status !== "passed").length;
  const [head, more] = useHead(checks, show ? Math.min(notable || checks.length, 3) : notable);
  return (
    <section class={`card stack checks ${outcome}`} aria-label="Checks">
      <h2>Check {sentence}</h2>
      {head.map(({ status, id, message, hint, layer }) => (
        <div>
          <Badge word={status} /> <code>{id}</code> {message}{" "}
          {layer !== undefined && (
            <button class="link" onClick={() => show?.({ layer })}>
              Show in the graph
            </button>
          )}
          <Hint text={hint} />
        </div>
      ))}
      {more}
      <p class="muted">{sources}</p>
    </section>
  );
}
