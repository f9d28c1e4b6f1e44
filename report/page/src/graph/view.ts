// What the graph shows, and the ways in which the page changes that.
import { useMemo, useState } from "preact/hooks";
import { at, type Subject } from "../report";
import { Layouts } from "./layout";
import { ancestors, buildTree, type Item, type Tree } from "./tree";

/** Layers to pick out: those of a cause, or of a search. */
export interface Marks {
  title: string;
  layers: number[];
  followers: number[];
}

export type Request = { layer: number } | { subgraph: number } | { marks: Marks };
export type Show = (request: Request) => void;

export interface View {
  tree: Tree;
  layouts: Layouts;
  /** Holds the root, and the parent of each of its other members. */
  open: ReadonlySet<Item>;
  /** What the camera moves to, whenever this is a new array. */
  aim: Item[];
  selected?: Item | undefined;
  marks?: Marks | undefined;
}

export interface Actions {
  toggle: (group: Item) => void;
  select: (item: Item) => void;
  unmark: () => void;
  reset: () => void;
}

// Groups beyond this many boxes stay closed, and count their marked layers instead.
const mostRevealed = 400;

function revealing(tree: Tree, items: Item[]): Set<Item> {
  const open = new Set([tree.root]);
  let boxes = 0;
  for (const item of items) {
    if (boxes >= mostRevealed) break;
    for (const group of ancestors(item).filter((ancestor) => !open.has(ancestor))) {
      open.add(group);
      boxes += group.children.length;
    }
  }
  return open;
}

function withOpen(view: View, groups: Item[]): Set<Item> {
  const boxes = [...view.open].reduce((sum, { children }) => sum + children.length, 0);
  return new Set([...(boxes < 4 * mostRevealed ? view.open : []), ...groups]);
}

function opening(view: View, group: Item): View {
  const open = withOpen(view, [group, ...ancestors(group)]);
  return { ...view, open, selected: group, aim: [...group.children, group] };
}

function closing(view: View, group: Item): View {
  const stays = (item: Item) => item !== group && !ancestors(item).includes(group);
  return { ...view, open: new Set([...view.open].filter(stays)), selected: group, aim: [group] };
}

function showing(view: View, request: Request): View {
  const { tree } = view;
  if ("subgraph" in request) return opening(view, at(tree.subgraphs, request.subgraph));
  if ("layer" in request) {
    const leaf = at(tree.leaves, request.layer);
    return { ...view, open: withOpen(view, ancestors(leaf)), selected: leaf, aim: [leaf] };
  }
  const { marks } = request;
  const items = [...marks.layers, ...marks.followers].map((layer) => at(tree.leaves, layer));
  if (items.length === 0) return { ...view, marks, selected: undefined };
  const aim = items.slice(0, mostRevealed);
  return { ...view, open: revealing(tree, items), marks, selected: undefined, aim };
}

export function useView(subject: Subject): [View, Show, Actions] {
  const start = useMemo(() => {
    const tree = buildTree(subject);
    const open = new Set([tree.root, ...tree.subgraphs.slice(0, 1).flatMap(ancestors)]);
    return { tree, layouts: new Layouts(subject, tree), open };
  }, [subject.result]);
  const overview = (): View => ({ ...start, aim: [...start.tree.root.children, start.tree.root] });
  const [view, setView] = useState(overview);
  return [
    view,
    (request) => setView((now) => showing(now, request)),
    {
      toggle: (group) => setView((now) => (now.open.has(group) ? closing : opening)(now, group)),
      select: (selected) => setView((now) => ({ ...now, selected })),
      unmark: () => setView((now) => ({ ...now, marks: undefined })),
      reset: () => setView(overview()),
    },
  ];
}
