// The graph as nested groups: the model, its subgraphs, their layers. A group with too many
// children to lay out at once gets a level of runs between it and them.
//
// Invariant: a group's layers are consecutive in running order, so its children form no cycle.
import { at, type Subject } from "../report";

const mostChildren = 200;

export interface Item {
  kind: "model" | "subgraphs" | "subgraph" | "layers" | "layer";
  /** The first and the last layer or subgraph that it stands for, as its kind says. */
  first: number;
  last: number;
  layers: number[];
  children: Item[];
  parent?: Item;
}

export interface Tree {
  root: Item;
  subgraphs: Item[];
  leaves: Item[];
  /** For each tensor, the layers that read it. */
  readers: number[][];
}

function group(kind: Item["kind"], first: number, last: number, children: Item[]): Item {
  const item = { kind, first, last, children, layers: children.flatMap(({ layers }) => layers) };
  for (const child of children) child.parent = item;
  return item;
}

function inRuns(kind: Item["kind"], items: Item[]): Item[] {
  if (items.length <= mostChildren) return items;
  const length = Math.ceil(items.length / Math.ceil(items.length / mostChildren));
  const runs = [];
  for (let start = 0; start < items.length; start += length) {
    const members = items.slice(start, start + length);
    runs.push(group(kind, at(members, 0).first, at(members, members.length - 1).last, members));
  }
  return inRuns(kind, runs);
}

export function buildTree({ model, result }: Subject): Tree {
  const leaves = model.layers.map((_, index) => ({
    ...group("layer", index, index, []),
    layers: [index],
  }));
  const subgraphs = result.subgraphs.map(({ layers }, index) => {
    const members = layers.map((layer) => at(leaves, layer));
    return group("subgraph", index, index, inRuns("layers", members));
  });
  const readers = model.tensors.map((): number[] => []);
  model.layers.forEach(({ reads }, layer) => {
    for (const tensor of reads) at(readers, tensor).push(layer);
  });
  return { root: group("model", 0, 0, inRuns("subgraphs", subgraphs)), subgraphs, leaves, readers };
}

/** From its parent up to the root. */
export function ancestors(item: Item): Item[] {
  return item.parent ? [item.parent, ...ancestors(item.parent)] : [];
}
