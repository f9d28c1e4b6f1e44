// What report/html/ embeds. Sentences and figures arrive worded; a number is here only
// to be sorted or drawn. Layers, tensors, reasons and subgraphs are named by their index.

export interface Report {
  models: Model[];
  results: Result[];
  gate: Gate | null;
}

/** A model at one set of input sizes, shared by its results on every target. */
export interface Model {
  name: string;
  inputs: string;
  tensors: Tensor[];
  layers: Layer[];
}

export interface Tensor {
  name: string;
  type: string;
  role: "input" | "output" | "constant" | "inner";
  producer: number | null;
}

export interface Operand {
  tensor: number;
  format: string;
}

export interface Layer {
  node: number;
  name: string;
  op: string;
  /** The nodes of the file that it is made of: each one's index and operator. */
  nodes: [number, string][];
  inputs: Operand[];
  outputs: Operand[];
  reads: number[];
  compute: Amount;
}

export type Amount = [value: number, text: string];
export type Site = "target" | "fallback" | "blocked";
export type Verdict = "fits" | "splits" | "nothing" | "undecided" | "fails";

export interface Result {
  model: number;
  target: string;
  description: string;
  devices: Record<"target" | "fallback", string>;
  verdict: Verdict;
  sentence: string;
  figures: Record<"compute" | "layers" | "crossing" | "time", Figure>;
  subgraphs: Subgraph[];
  links: Link[];
  causes: Cause[];
  findings: Finding[];
  time: Time;
  operators: Operator[];
  placements: Placement[];
  reasons: Reason[];
  remarks: string;
  next: string;
}

export interface Figure {
  value: string;
  note: string;
  share: number | null;
}

export interface Subgraph {
  site: "target" | "fallback";
  layers: number[];
  size: string;
  operators: string;
  /** The bytes from the other device that it is the first to read. */
  receives: string;
}

export interface Link {
  from: number;
  to: number;
  bytes: string;
}

export interface Cause {
  title: string;
  size: string;
  gain: string;
  rules: string[];
  hint: string;
  layers: number[];
  followers: number[];
}

export interface Finding {
  severity: "error" | "warning" | "note";
  layer: number | null;
  reason: number;
}

export interface Reason {
  rule: string;
  message: string;
  subject: string;
  seen: string;
  limit: string;
  source: string;
  basis: string;
  hint: string;
  follows: number | null;
}

export interface Placement {
  site: Site;
  subgraph: number;
  time: Amount;
  bound: string;
  reasons: number[];
}

export interface Time {
  parts: { name: "target" | "fallback" | "transfer"; share: number; text: string }[];
  notes: [label: string, text: string][];
  expenses: { layer: number | null; what: string; time: string; share: Amount }[];
  figures: { spec: string; name: string; value: string; source: string; basis: string }[];
  remarks: string;
}

export interface Operator {
  op: string;
  layers: number;
  onTarget: number;
  compute: string;
}

/** As in the JSON of `opfit check`. */
export interface Gate {
  passed: boolean;
  checks: Check[];
  policy: string | null;
  baseline: string | null;
  errors: { message: string; hint: string | null }[];
  stale: { model: string; target: string; sizes: string | null }[];
}

export interface Check {
  result: number;
  check: string;
  status: "passed" | "failed" | "waived" | "warned";
  message: string;
  hint: string | null;
  node: number | null;
}

/** One model on one target. */
export interface Subject {
  model: Model;
  result: Result;
}

/** The element at an index that the report itself gave. */
export function at<T>(list: readonly T[], index: number): T {
  const element = list[index];
  if (element === undefined) throw new RangeError(`The report has no element ${index}`);
  return element;
}

export function deviceName(result: Result, site: Site): string {
  return site === "blocked" ? "Blocked" : result.devices[site];
}

export function layerName(layer: Layer): string {
  return layer.name || `node ${layer.node}`;
}

/** The layers whose name, operator, node number or results hold every word of the query. */
export function findLayers(model: Model, query: string): number[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return model.layers.flatMap((layer, index) => {
    const results = layer.outputs.map(({ tensor }) => at(model.tensors, tensor).name);
    const text = [layer.name, layer.op, `node #${layer.node}`, ...results].join(" ").toLowerCase();
    return words.every((word) => text.includes(word)) ? [index] : [];
  });
}
