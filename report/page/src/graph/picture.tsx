// The boxes and arrows of the graph, as SVG.
import type { ComponentChildren } from "preact";
import { at, type Subject } from "../report";
import { captionOf, portCaption, shortened } from "./captions";
import { type Drawing, type Edge, type Point, type Rect, sizes } from "./layout";
import { ancestors, type Item } from "./tree";
import type { Actions, Show, View } from "./view";

export interface PictureProps {
  subject: Subject;
  view: View;
  show: Show;
  actions: Actions;
}

interface Scene extends PictureProps {
  /** The number of marked layers in each item. */
  marked: Map<Item, number>;
  /** The layers that have an error or a warning. */
  flagged: Set<number | null>;
}

function countMarks({ tree, marks }: View): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const layer of marks ? [...marks.layers, ...marks.followers] : []) {
    const leaf = at(tree.leaves, layer);
    for (const item of [leaf, ...ancestors(leaf)]) counts.set(item, (counts.get(item) ?? 0) + 1);
  }
  return counts;
}

/** A curve that rounds each corner of the line through the points. */
function pathThrough(points: Point[]): string {
  const text = ({ x, y }: Point) => `${x.toFixed(1)},${y.toFixed(1)}`;
  const steps = points.map((point, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${text(point)}`;
    return `Q${text(point)} ${text({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return steps.join("");
}

function Arrow({ points, label }: Edge) {
  return (
    <>
      <path class="edge" d={pathThrough(points)} marker-end="url(#arrow)" />
      {label && (
        <text class="bytes" x={label.x} y={label.y + 4}>
          {label.text}
        </text>
      )}
    </>
  );
}

function Pressable(props: {
  label: string;
  isTabStop: boolean;
  isOpen?: boolean | undefined;
  onPress: () => void;
  children: ComponentChildren;
}) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    props.onPress();
  };
  return (
    <g
      role="button"
      tabindex={props.isTabStop ? 0 : -1}
      aria-label={props.label}
      aria-expanded={props.isOpen}
      onClick={props.onPress}
      onKeyDown={onKeyDown}
    >
      <title>{props.label}</title>
      {props.children}
    </g>
  );
}

function PortBox({ scene, port }: { scene: Scene; port: Drawing["ports"][number] }) {
  const { x, y, width, height } = port.rect;
  const end = at(port.ends, 0);
  const caption = portCaption(scene.subject, port);
  const pill = (
    <>
      <rect width={width} height={height} rx={height / 2} />
      <text x={width / 2} y={16}>
        {shortened(caption, 22)}
      </text>
    </>
  );
  return (
    <g class="port" transform={`translate(${x},${y})`}>
      {"layer" in end ? (
        <Pressable label={caption} isTabStop={false} onPress={() => scene.show(end)}>
          {pill}
        </Pressable>
      ) : (
        pill
      )}
    </g>
  );
}

function MarkCount({ x, count }: { x: number; count: number }) {
  return (
    <g class="count" transform={`translate(${x - 96},-10)`}>
      <rect width={88} height={18} rx={9} />
      <text x={44} y={13}>
        {count} marked
      </text>
    </g>
  );
}

function ItemBox({ scene, item, rect }: { scene: Scene; item: Item; rect: Rect }) {
  const { view, actions, marked } = scene;
  const { site, title, lines } = captionOf(scene.subject, item);
  const isLayer = item.kind === "layer";
  const isOpen = view.open.has(item);
  const count = marked.get(item) ?? 0;
  const marking = count > 0 ? "marked" : marked.size > 0 ? "unmarked" : "";
  const states = [isOpen && "open", view.selected === item && "selected", !isOpen && marking];
  const flag = scene.flagged.has(item.first) && "!";
  const toggle = isOpen ? "−" : "+";
  const [top, leading] = isLayer ? [18, 15] : [23, 21];
  return (
    <g
      class={["box", isLayer ? "layer" : "group", site, ...states.filter(Boolean)].join(" ")}
      transform={`translate(${rect.x},${rect.y})`}
    >
      {isLayer && count > 0 && (
        <rect
          class="halo"
          x={-5}
          y={-5}
          width={rect.width + 10}
          height={rect.height + 10}
          rx={10}
        />
      )}
      {isOpen && <rect class="frame" width={rect.width} height={rect.height} rx={8} />}
      <Pressable
        label={[title, ...lines].join(", ")}
        isTabStop={!isLayer || view.selected === item}
        isOpen={isLayer ? undefined : isOpen}
        onPress={() => (isLayer ? actions.select : actions.toggle)(item)}
      >
        <rect
          width={rect.width}
          height={isOpen ? sizes.header : rect.height}
          rx={isLayer ? 6 : 8}
        />
        <text class="title" x={10} y={top}>
          {shortened(title, 21)}
        </text>
        <text class="title sign" x={rect.width - 10} y={top}>
          {isLayer ? flag : toggle}
        </text>
        {!isOpen &&
          lines.map((line, row) => (
            <text x={10} y={top + leading * (row + 1)}>
              {shortened(line, isLayer ? 27 : 31)}
            </text>
          ))}
      </Pressable>
      {!isLayer && !isOpen && count > 0 && <MarkCount x={rect.width} count={count} />}
      {isOpen && <Inside scene={scene} group={item} top={sizes.header} />}
    </g>
  );
}

function Inside({ scene, group, top }: { scene: Scene; group: Item; top: number }) {
  const { edges, ports, children } = scene.view.layouts.drawingOf(group, scene.view.open);
  return (
    <g transform={`translate(0,${top})`}>
      {edges.map((edge) => (
        <Arrow {...edge} />
      ))}
      {ports.map((port) => (
        <PortBox scene={scene} port={port} />
      ))}
      {group.children.map((item, index) => (
        <ItemBox scene={scene} item={item} rect={at(children, index)} />
      ))}
    </g>
  );
}

export function Picture(props: PictureProps) {
  const serious = props.subject.result.findings.filter(({ severity }) => severity !== "note");
  const flagged = new Set(serious.map(({ layer }) => layer));
  const scene = { ...props, marked: countMarks(props.view), flagged };
  return (
    <>
      <marker
        id="arrow"
        viewBox="0 0 8 8"
        refX="8"
        refY="4"
        markerWidth="5"
        markerHeight="5"
        orient="auto"
      >
        <path d="M0,0L8,4L0,8z" />
      </marker>
      <g>
        <Inside scene={scene} group={props.view.tree.root} top={0} />
      </g>
    </>
  );
}
