import { useRef, useState } from "preact/hooks";
import { Explorer } from "./graph/explorer";
import { type Show, useView } from "./graph/view";
import { Section } from "./parts";
import { at, type Subject } from "./report";
import { Causes } from "./sections/causes";
import { Checks } from "./sections/checks";
import { Findings } from "./sections/findings";
import { LayerTable, noFilter } from "./sections/layer_table";
import { Operators } from "./sections/operators";
import { Sequence } from "./sections/sequence";
import { Figures, Headline } from "./sections/summary";
import { TimeSpent } from "./sections/time";

export function ResultView({ index, subject }: { index: number; subject: Subject }) {
  const { result } = subject;
  const id = (section: string) => `r${index}-${section}`;
  const goTo = (section: string) => document.getElementById(id(section))?.scrollIntoView();
  const [view, show, actions] = useView(subject);
  const [filter, setFilter] = useState(noFilter);
  const panel = useRef<HTMLElement>(null);

  const showInGraph: Show = (request) => {
    show(request);
    goTo("graph");
    panel.current?.focus({ preventScroll: true });
  };
  const listOperator = (op: string) => {
    setFilter({ ...noFilter, op });
    goTo("layers");
  };
  const shared = { subject, show: showInGraph };
  const findings = (
    <Section id={id("findings")} title="Findings" note="Problems other than refusals">
      <Findings {...shared} />
    </Section>
  );
  // An error that is no cause would otherwise leave the verdict unexplained.
  const findingsLead = result.findings.some(
    ({ severity, layer, reason }) =>
      severity === "error" &&
      (layer === null || !at(result.placements, layer).reasons.includes(reason)),
  );

  return (
    <>
      <Headline {...subject} />
      {result.judgement && <Checks judgement={result.judgement} show={showInGraph} />}
      <Figures {...result.figures} />
      {result.subgraphs.length > 0 && <Sequence {...shared} />}
      {findingsLead && findings}
      <Section id={id("causes")} title="What to change" note="Causes, the largest gain first">
        <Causes {...shared} />
      </Section>
      <Section id={id("graph")} title="Graph">
        <Explorer subject={subject} view={view} show={show} actions={actions} panel={panel} />
      </Section>
      {!findingsLead && findings}
      <div class="columns">
        <Section id={id("time")} title="Where the estimated time goes">
          <TimeSpent {...shared} />
        </Section>
        <Section id={id("operators")} title="Coverage by operator">
          <Operators result={result} onChoose={listOperator} />
        </Section>
      </div>
      <Section id={id("layers")} title="Layers" note="Each is an operator with its quantizers">
        <LayerTable {...shared} filter={filter} setFilter={setFilter} />
      </Section>
      {result.next && (
        <footer>
          <strong>Next:</strong> {result.next}
        </footer>
      )}
    </>
  );
}
