// Lays out each open group by itself with dagre, from the inside out. The cost of opening one is
// therefore bounded, however large the model.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { at, type Subject } from "../report";
import { type Connections, connectionsIn, type Port } from "./connections";
import type { Item, Tree } from "./tree";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;

export interface Edge {
  points: Point[];
  label?: Point & { text: string };
}

/** The inside of an open group, in the group's own coordinates. */
export interface Drawing extends Size {
  children: Rect[];
  ports: (Port & { rect: Rect })[];
  edges: Edge[];
}

export const sizes = {
  layer: { width: 184, height: 42 },
  group: { width: 216, height: 80 },
  port: { width: 160, height: 24 },
  header: 34,
};
const margin = 16;
// dagre adds a node wherever an edge passes a rank, and slows down with their number.
const mostBends = 1500;

/** The edges that dagre has time to route, the shortest first, and the rest. */
function splitByLength({ edges }: Connections) {
  const depths: number[] = [];
  const depth = (child: number) => depths[child] ?? 0;
  for (const [from, to] of edges) depths[to] = Math.max(depth(to), depth(from) + 1);
  const length = ([from, to]: [number, number]) => depth(to) - depth(from);
  const sorted = [...edges].sort((a, b) => length(a) - length(b));
  let bends = 0;
  const routed = new Set(sorted.filter((edge) => (bends += length(edge)) <= mostBends));
  return {
    routed: edges.filter((e) => routed.has(e)),
    direct: edges.filter((e) => !routed.has(e)),
  };
}

function centre({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

function arrange(
  children: Size[],
  connections: Connections,
  labelOf: (from: number, to: number) => string | undefined,
): Drawing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 18, edgesep: 12, ranksep: 26, marginx: margin, marginy: margin });
  children.forEach(({ width, height }, child) => graph.setNode(`c${child}`, { width, height }));
  const { routed, direct } = splitByLength(connections);
  for (const [from, to] of routed) {
    const text = labelOf(from, to);
    const label = text && { text, width: 7 * text.length + 12, height: 18, labelpos: "c" as const };
    graph.setEdge(`c${from}`, `c${to}`, { ...(label || {}) });
  }
  connections.ports.forEach(({ child, isInput }, port) => {
    graph.setNode(`p${port}`, { ...sizes.port });
    if (isInput) graph.setEdge(`p${port}`, `c${child}`, {});
    else graph.setEdge(`c${child}`, `p${port}`, {});
  });
  if (children.length > 0) layout(graph);

  const rectOf = (id: string): Rect => {
    const { x = 0, y = 0, width, height } = graph.node(id);
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  const edges = graph.edges().map((id): Edge => {
    const { points = [], text, x = 0, y = 0 } = graph.edge(id);
    return typeof text === "string" ? { points, label: { text, x, y } } : { points };
  });
  return {
    width: Math.max(graph.graph().width ?? 0, sizes.group.width),
    height: graph.graph().height ?? 0,
    children: children.map((_, child) => rectOf(`c${child}`)),
    ports: connections.ports.map((port, index) => ({ ...port, rect: rectOf(`p${index}`) })),
    edges: [...direct.map((e) => ({ points: e.map((c) => centre(rectOf(`c${c}`))) })), ...edges],
  };
}

export class Layouts {
  private readonly kept = new Map<Item, { key: string; drawing: Drawing }>();
  private readonly bytes: Map<string, string>;

  constructor(
    private readonly subject: Subject,
    private readonly tree: Tree,
  ) {
    this.bytes = new Map(
      subject.result.links.map((link) => [`${link.from} ${link.to}`, link.bytes]),
    );
  }

  /** A group is laid out again only when one of its children has changed its size. */
  drawingOf(group: Item, open: ReadonlySet<Item>): Drawing {
    const children = group.children.map((child) => this.sizeOf(child, open));
    const key = JSON.stringify(children);
    const known = this.kept.get(group);
    if (known?.key === key) return known.drawing;
    const labelOf = (from: number, to: number) => {
      const [a, b] = [at(group.children, from), at(group.children, to)];
      return a.kind === "subgraph" ? this.bytes.get(`${a.first} ${b.first}`) : undefined;
    };
    const drawing = arrange(children, connectionsIn(this.subject, this.tree, group), labelOf);
    this.kept.set(group, { key, drawing });
    return drawing;
  }

  /** Where an item is in the whole picture; for a hidden one, the closed group that holds it. */
  rectOf(item: Item, open: ReadonlySet<Item>): Rect {
    const { parent } = item;
    if (!parent) return { x: 0, y: -sizes.header, ...this.sizeOf(item, open) };
    const outer = this.rectOf(parent, open);
    if (!open.has(parent)) return outer;
    const inner = at(this.drawingOf(parent, open).children, parent.children.indexOf(item));
    return { ...inner, x: outer.x + inner.x, y: outer.y + sizes.header + inner.y };
  }

  private sizeOf(item: Item, open: ReadonlySet<Item>): Size {
    if (!open.has(item)) return item.kind === "layer" ? sizes.layer : sizes.group;
    const { width, height } = this.drawingOf(item, open);
    return { width, height: height + sizes.header };
  }
}
