import { useMemo, useState } from "preact/hooks";
import { Device, LayerLink, type SectionProps, Table } from "../parts";
import { at, deviceName, findLayers, layerName, type Subject } from "../report";

export const noFilter = { text: "", site: "", op: "" };
type Filter = typeof noFilter;

const pageLength = 20;
const collator = new Intl.Collator("en", { numeric: true });

function rowOf({ model, result }: Subject, index: number) {
  const layer = at(model.layers, index);
  const placement = at(result.placements, index);
  const output = layer.outputs[0];
  const rules = new Set(placement.reasons.map((reason) => at(result.reasons, reason).rule));
  return {
    index,
    layer,
    placement,
    output: output ? at(model.tensors, output.tensor).type : "",
    rules: [...rules].join(", "),
  };
}
type Row = ReturnType<typeof rowOf>;

interface Column {
  title: string;
  key: (row: Row) => number | string;
  /** Such a column is aligned to the right. */
  isNumber?: true;
  largestFirst?: true;
}

const columns: Column[] = [
  { title: "Node", key: (row) => row.layer.node, isNumber: true },
  { title: "Name", key: (row) => layerName(row.layer) },
  { title: "Operator", key: (row) => row.layer.op },
  { title: "Runs on", key: (row) => row.placement.site },
  { title: "Subgraph", key: (row) => row.placement.subgraph, isNumber: true },
  { title: "Output", key: (row) => row.output },
  { title: "Compute", key: (row) => row.layer.compute[0], isNumber: true, largestFirst: true },
  { title: "Estimate", key: (row) => row.placement.time[0], isNumber: true, largestFirst: true },
  { title: "Refused by", key: (row) => row.rules, largestFirst: true },
];

interface Order {
  column: Column;
  descends: boolean;
}

function listRows(subject: Subject, { text, site, op }: Filter, { column, descends }: Order) {
  const compare = (a: number | string, b: number | string) =>
    typeof a === "string" && typeof b === "string" ? collator.compare(a, b) : Number(a) - Number(b);
  return findLayers(subject.model, text)
    .map((index) => rowOf(subject, index))
    .filter((row) => (!site || row.placement.site === site) && (!op || row.layer.op === op))
    .sort((a, b) => compare(column.key(a), column.key(b)) * (descends ? -1 : 1));
}

interface FilterProps {
  subject: Subject;
  filter: Filter;
  setFilter: (filter: Filter) => void;
}

function Filters({ subject: { result }, filter, setFilter }: FilterProps) {
  const bind = (key: keyof Filter) => ({
    value: filter[key],
    onInput: (event: { currentTarget: { value: string } }) =>
      setFilter({ ...filter, [key]: event.currentTarget.value }),
  });
  const sites = useMemo(() => [...new Set(result.placements.map(({ site }) => site))], [result]);
  return (
    <div class="toolbar">
      <input
        type="search"
        aria-label="Filter layers"
        placeholder="Filter layers"
        {...bind("text")}
      />
      <select aria-label="Device" {...bind("site")}>
        <option value="">Any device</option>
        {sites.map((site) => (
          <option value={site}>{deviceName(result, site)}</option>
        ))}
      </select>
      <select aria-label="Operator" {...bind("op")}>
        <option value="">Any operator</option>
        {result.operators.map(({ op }) => (
          <option value={op}>{op}</option>
        ))}
      </select>
    </div>
  );
}

function Heading(props: { column: Column; order: Order; setOrder: (order: Order) => void }) {
  const { column, order } = props;
  const isSorted = order.column === column;
  const descends = isSorted ? !order.descends : Boolean(column.largestFirst);
  const direction = order.descends ? "descending" : "ascending";
  return (
    <th class={column.isNumber && "number"} aria-sort={isSorted ? direction : "none"}>
      <button class="link" onClick={() => props.setOrder({ column, descends })}>
        {column.title}
      </button>
    </th>
  );
}

function LayerRow({ subject, show, row }: SectionProps & { row: Row }) {
  return (
    <tr>
      <td class="number muted">{row.layer.node}</td>
      <td class="wide">
        <LayerLink subject={subject} show={show} layer={row.index} />
      </td>
      <td>{row.layer.op}</td>
      <td>
        <Device result={subject.result} site={row.placement.site} />
      </td>
      <td class="number">{row.placement.subgraph}</td>
      <td>{row.output}</td>
      <td class="number">{row.layer.compute[1]}</td>
      <td class="number">{row.placement.time[1]}</td>
      <td class="wide">
        <code>{row.rules}</code>
      </td>
    </tr>
  );
}

export function LayerTable({ subject, show, filter, setFilter }: SectionProps & FilterProps) {
  const [order, setOrder] = useState<Order>({ column: at(columns, 0), descends: false });
  const rows = useMemo(() => listRows(subject, filter, order), [subject.result, filter, order]);
  // Other rows start again at their first page.
  const [page, setPage] = useState({ rows, first: 0 });
  const first = page.rows === rows ? page.first : 0;
  const end = Math.min(first + pageLength, rows.length);
  const head = columns.map((column) => (
    <Heading column={column} order={order} setOrder={setOrder} />
  ));
  return (
    <div class="card stack">
      <Filters subject={subject} filter={filter} setFilter={setFilter} />
      <Table label="Layers" head={head}>
        {rows.slice(first, end).map((row) => (
          <LayerRow subject={subject} show={show} row={row} />
        ))}
      </Table>
      <div class="toolbar">
        <span class="muted grows" role="status">
          {end > 0 ? `${first + 1}–${end} of ${rows.length}` : "No layer matches."}
        </span>
        <button disabled={first === 0} onClick={() => setPage({ rows, first: first - pageLength })}>
          Previous
        </button>
        <button disabled={end === rows.length} onClick={() => setPage({ rows, first: end })}>
          Next
        </button>
      </div>
    </div>
  );
}
