import { select, type Selection } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Rect } from "./layout";

const padding = 20;
const leastLegibleScale = 0.72;
// Room above a layer for the title of its group.
const headroom = 90;
const step = 80;

function union(rects: Rect[]): Rect {
  const x = Math.min(...rects.map((rect) => rect.x));
  const y = Math.min(...rects.map((rect) => rect.y));
  const width = Math.max(...rects.map((rect) => rect.x + rect.width)) - x;
  const height = Math.max(...rects.map((rect) => rect.y + rect.height)) - y;
  return { x, y, width, height };
}

/** Pans and zooms the one group inside an SVG element. */
export class Camera {
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 3]);
  private readonly selection: Selection<SVGSVGElement, unknown, null, undefined>;

  constructor(private readonly svg: SVGSVGElement) {
    this.selection = select(svg);
    this.behaviour
      // A plain wheel scrolls the page past the graph, until the graph is clicked.
      .filter((event: MouseEvent) =>
        event.type === "wheel" ? event.ctrlKey || svg.matches(":focus-within") : !event.button,
      )
      .clickDistance(4)
      .on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        svg.querySelector(":scope > g")?.setAttribute("transform", transform.toString());
      });
    this.selection.call(this.behaviour).on("dblclick.zoom", null);
  }

  private zoomBy(factor: number): void {
    this.behaviour.scaleBy(this.selection, factor);
  }

  fit(rect: Rect): void {
    this.centre(rect, this.scaleToFit(rect));
  }

  /** Shows as many of the rectangles as stay legible, from the first; or the top of a tall one. */
  frame(rects: Rect[]): void {
    const [first] = rects;
    if (!first) return;
    let shown = { ...first, y: first.y - headroom, height: first.height + headroom };
    for (const rect of rects) {
      const wider = union([shown, rect]);
      if (this.scaleToFit(wider) >= leastLegibleScale) shown = wider;
    }
    const scale = Math.max(this.scaleToFit(shown), leastLegibleScale);
    const height = Math.min(shown.height, (this.svg.clientHeight - 2 * padding) / scale);
    this.centre({ ...shown, height }, scale);
  }

  /** Brings an element that has the keyboard's focus into sight. */
  follow(element: Element): void {
    const frame = this.svg.getBoundingClientRect();
    const box = element.getBoundingClientRect();
    const overhang = (before: number, after: number) => Math.max(before, 0) || Math.min(after, 0);
    this.panBy(
      overhang(frame.left + padding - box.left, frame.right - padding - box.right),
      overhang(frame.top + padding - box.top, frame.bottom - padding - box.bottom),
    );
  }

  /** Whether the key is one of the camera's. */
  press(key: string): boolean {
    const moves: Partial<Record<string, () => void>> = {
      ArrowLeft: () => this.panBy(step, 0),
      ArrowRight: () => this.panBy(-step, 0),
      ArrowUp: () => this.panBy(0, step),
      ArrowDown: () => this.panBy(0, -step),
      "+": () => this.zoomBy(1.25),
      "=": () => this.zoomBy(1.25),
      "-": () => this.zoomBy(0.8),
    };
    moves[key]?.();
    return key in moves;
  }

  private panBy(x: number, y: number): void {
    const { k } = zoomTransform(this.svg);
    this.behaviour.translateBy(this.selection, x / k, y / k);
  }

  private scaleToFit({ width, height }: Rect): number {
    const { clientWidth, clientHeight } = this.svg;
    return Math.min(1, (clientWidth - 2 * padding) / width, (clientHeight - 2 * padding) / height);
  }

  private centre({ x, y, width, height }: Rect, scale: number): void {
    const transform = zoomIdentity
      .translate(this.svg.clientWidth / 2, this.svg.clientHeight / 2)
      .scale(scale)
      .translate(-x - width / 2, -y - height / 2);
    this.behaviour.transform(this.selection, transform);
  }
}
