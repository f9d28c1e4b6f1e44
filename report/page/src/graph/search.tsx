import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { findLayers } from "../report";
import type { PictureProps } from "./picture";
import type { Marks } from "./view";

// A word's first letters match most of a model, and laying that out would hold up the typing.
const pauseMs = 200;

/** Marks the layers that match. Enter steps through them. */
export function Search({ subject, view, show, actions }: PictureProps) {
  const [query, setQuery] = useState("");
  const last = useRef<{ query: string; marks?: Marks }>({ query: "" });
  const timer = useRef(0);

  // Marks from elsewhere on the page end the search.
  useLayoutEffect(() => {
    if (view.marks === last.current.marks) return;
    clearTimeout(timer.current);
    last.current = { query: "" };
    setQuery("");
  }, [view.marks]);

  const search = (text: string) => {
    clearTimeout(timer.current);
    if (text === last.current.query) return;
    const marks = text.trim()
      ? { title: `Matches for “${text}”`, layers: findLayers(subject.model, text), followers: [] }
      : undefined;
    last.current = { query: text, marks };
    if (marks) show({ marks });
    else actions.unmark();
  };
  const type = (text: string) => {
    setQuery(text);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => search(text), pauseMs);
  };
  const positionIn = ({ layers }: Marks) =>
    layers.findIndex((layer) => view.tree.leaves[layer] === view.selected);
  const step = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    search(query);
    const { marks } = last.current;
    if (!marks) return;
    const position = marks === view.marks ? positionIn(marks) : -1;
    const next = event.shiftKey ? Math.max(position, 0) - 1 : position + 1;
    const layer = marks.layers.at(next % marks.layers.length);
    if (layer !== undefined) show({ layer });
  };

  const { marks } = last.current;
  const ordinal = marks ? positionIn(marks) + 1 : 0;
  return (
    <>
      <input
        type="search"
        aria-label="Search the graph"
        placeholder="Search by name, operator or tensor"
        value={query}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={step}
      />
      <span class="muted grows" role="status">
        {ordinal > 0 && `${ordinal} of `}
        {marks && `${marks.layers.length} found`}
      </span>
    </>
  );
}
