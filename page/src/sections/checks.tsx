import { Badge, type SectionProps, useHead } from "../parts";
import type { Check } from "../report";

const worstFirst = ["failed", "warned", "waived", "passed"] as const;

export function outcomeOf(checks: readonly Check[]): "failed" | "passed" {
  return checks.some(({ status }) => status === "failed") ? "failed" : "passed";
}

/** What `opfit check` made of one result. Checks that passed wait behind a button. */
export function Checks({ subject, show, checks }: SectionProps & { checks: Check[] }) {
  const sorted = worstFirst.flatMap((status) => checks.filter((check) => check.status === status));
  const notable = checks.filter(({ status }) => status !== "passed").length;
  const [head, more] = useHead(sorted, Math.min(notable, 5));
  const outcome = outcomeOf(checks);
  const layerOf = (node: number | null) =>
    subject.model.layers.findIndex(({ nodes }) => nodes.some(([index]) => index === node));
  return (
    <section class={`card checks ${outcome}`} aria-label="Checks">
      <h2>The check {outcome}</h2>
      {head.map(({ status, check, message, node }) => {
        const layer = node === null ? -1 : layerOf(node);
        return (
          <p>
            <Badge word={status} /> <code>{check}</code> {message}{" "}
            {layer >= 0 && (
              <button class="link" onClick={() => show({ layer })}>
                Show in the graph
              </button>
            )}
          </p>
        );
      })}
      {more}
    </section>
  );
}
