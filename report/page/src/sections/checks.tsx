// What `opfit check` made of the results.
import type { ComponentChildren } from "preact";
import { Badge, Facts, Hint, type SectionProps, useHead } from "../parts";
import type { Check, Gate } from "../report";

const worstFirst = ["failed", "warned", "waived", "passed"] as const;

type Outcome = "failed" | "passed";

export function outcomeOf(gate: Gate, index: number): Outcome {
  const fails = gate.checks.some(({ result, status }) => result === index && status === "failed");
  return fails ? "failed" : "passed";
}

function Panel(props: {
  gate: Gate;
  outcome: Outcome;
  isIncomplete?: boolean;
  children: ComponentChildren;
}) {
  const { gate, outcome } = props;
  return (
    <section class={`card stack checks ${outcome}`} aria-label="Checks">
      <h2>The check {props.isIncomplete ? "is incomplete" : outcome}</h2>
      {props.children}
      <Facts
        rows={[
          ["Policy", gate.policy],
          ["Baseline", gate.baseline],
        ]}
      />
    </section>
  );
}

function CheckLine({ subject, show, check }: SectionProps & { check: Check }) {
  const layer = subject.model.layers.findIndex(({ nodes }) =>
    nodes.some(([index]) => index === check.node),
  );
  return (
    <div>
      <Badge word={check.status} /> <code>{check.check}</code> {check.message}{" "}
      {layer >= 0 && (
        <button class="link" onClick={() => show({ layer })}>
          Show in the graph
        </button>
      )}
      {check.status === "failed" && <Hint text={check.hint} />}
    </div>
  );
}

/** Those of one result. Checks that passed wait behind a button. */
export function Checks({ gate, index, ...shared }: SectionProps & { gate: Gate; index: number }) {
  const checks = worstFirst.flatMap((status) =>
    gate.checks.filter((check) => check.result === index && check.status === status),
  );
  const notable = checks.filter(({ status }) => status !== "passed").length;
  const [head, more] = useHead(checks, Math.min(notable || checks.length, 3));
  return (
    <Panel gate={gate} outcome={outcomeOf(gate, index)}>
      {head.map((check) => (
        <CheckLine {...shared} check={check} />
      ))}
      {more}
    </Panel>
  );
}

/** The outcome of the whole, and what belongs to no result. */
export function GateOutcome({ gate }: { gate: Gate }) {
  return (
    <Panel
      gate={gate}
      outcome={gate.passed ? "passed" : "failed"}
      isIncomplete={gate.errors.length > 0}
    >
      {gate.errors.map(({ message, hint }) => (
        <div>
          <Badge word="error" /> {message}
          <Hint text={hint} />
        </div>
      ))}
      {gate.stale.map(({ model, target, sizes }) => (
        <div>
          <Badge word="stale" /> The baseline holds {model} on {target}
          {sizes && ` at ${sizes}`}, which is no longer checked.
        </div>
      ))}
    </Panel>
  );
}
