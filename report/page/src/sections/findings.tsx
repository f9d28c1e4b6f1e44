import { Badge, Hint, LayerLink, type SectionProps, useHead } from "../parts";
import { at, type Finding, type Result } from "../report";

function groupByRule(result: Result): Finding[][] {
  const groups = new Map<string, Finding[]>();
  for (const finding of result.findings) {
    const key = `${finding.severity} ${at(result.reasons, finding.reason).rule}`;
    const group = groups.get(key) ?? [];
    group.push(finding);
    groups.set(key, group);
  }
  return [...groups.values()];
}

function FindingGroup({ subject, show, group }: SectionProps & { group: Finding[] }) {
  const [head, more] = useHead(group, 1);
  const first = at(group, 0);
  const { rule, hint } = at(subject.result.reasons, first.reason);
  return (
    <li>
      <h3>
        <Badge word={first.severity} /> <code>{rule}</code>{" "}
        {group.length > 1 && <span class="muted">× {group.length}</span>}
      </h3>
      <div>
        {head.map(({ layer, reason }) => (
          <p>
            {layer !== null && [<LayerLink subject={subject} show={show} layer={layer} />, ": "]}
            {at(subject.result.reasons, reason).message}
          </p>
        ))}
        {more}
        <Hint text={hint} />
      </div>
    </li>
  );
}

export function Findings(props: SectionProps) {
  const groups = groupByRule(props.subject.result);
  if (groups.length === 0) return <p class="card muted">None.</p>;
  return (
    <ul class="card findings">
      {groups.map((group) => (
        <FindingGroup {...props} group={group} />
      ))}
    </ul>
  );
}
