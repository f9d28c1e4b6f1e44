// The words on the boxes of the graph.
import { siteSigns } from "../parts";
import { at, deviceName, layerName, type Site, type Subject } from "../report";
import type { Port } from "./connections";
import type { Item } from "./tree";

export interface Caption {
  site: Site | "both";
  title: string;
  lines: string[];
}

export function captionOf({ model, result }: Subject, item: Item): Caption {
  const size = `${item.layers.length} layers`;
  if (item.kind === "subgraph") {
    const { site, size, operators } = at(result.subgraphs, item.first);
    const title = `${siteSigns[site]} ${deviceName(result, site)} #${item.first}`;
    return { site, title, lines: [size, operators] };
  }
  if (item.kind === "subgraphs" || item.kind === "model") {
    return { site: "both", title: `Subgraphs ${item.first}–${item.last}`, lines: [size] };
  }
  const layer = at(model.layers, item.first);
  const { site, subgraph } = at(result.placements, item.first);
  if (item.kind === "layer") {
    return { site, title: `${siteSigns[site]} ${layer.op}`, lines: [layerName(layer)] };
  }
  const shared = at(result.subgraphs, subgraph).site;
  const ends = [`from ${layerName(layer)}`, `to ${layerName(at(model.layers, item.last))}`];
  return { site: shared, title: `${siteSigns[shared]} ${size}`, lines: ends };
}

export function portCaption({ model, result }: Subject, { isInput, ends }: Port): string {
  const end = at(ends, 0);
  const others = ends.length > 1 ? ` and ${ends.length - 1} more` : "";
  if ("tensor" in end) return at(model.tensors, end.tensor).name + others;
  const { subgraph } = at(result.placements, end.layer);
  return `${isInput ? "from" : "to"} ${at(model.layers, end.layer).op} in #${subgraph}${others && ", …"}`;
}

/** Keeps the start of a phrase, and mostly the end of a name, since names differ there. */
export function shortened(text: string, length: number): string {
  const letters = Array.from(text);
  if (letters.length <= length) return text;
  if (text.includes(", ")) return `${letters.slice(0, length - 1).join("")}…`;
  const head = Math.floor(length / 3);
  return [...letters.slice(0, head), "…", ...letters.slice(head + 1 - length)].join("");
}
