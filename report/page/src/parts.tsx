// Small elements that several sections share.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Show } from "./graph/view";
import { at, deviceName, layerName, type Result, type Site, type Subject } from "./report";

/** What a section needs to describe a result and to point into its graph. */
export interface SectionProps {
  subject: Subject;
  show: Show;
}

export const anchorOf = (title: string) => title.toLowerCase().replaceAll(" ", "-");

export function Section(props: {
  id: string;
  title: string;
  note?: string;
  children: ComponentChildren;
}) {
  return (
    <section id={props.id} aria-label={props.title}>
      <h2>
        {props.title} {props.note && <small>{props.note}</small>}
      </h2>
      {props.children}
    </section>
  );
}

const tones = {
  good: { sign: "✓", words: ["fits", "passed"] },
  bad: { sign: "✕", words: ["fails", "failed", "nothing", "error"] },
  caution: { sign: "!", words: ["splits", "warned", "warning", "assumed"] },
};

/** A verdict, a status or a severity. Its sign and its word both repeat its colour. */
export function Badge({ word, lead = "" }: { word: string; lead?: string }) {
  const [tone, style] = Object.entries(tones).find(([, { words }]) => words.includes(word)) ?? [];
  return (
    <span class={`badge ${tone ?? ""}`}>
      {style && <span aria-hidden="true">{style.sign} </span>}
      {lead} {word}
    </span>
  );
}

export const siteSigns: Record<Site, string> = { target: "●", fallback: "◆", blocked: "✕" };

export function Device({ result, site }: { result: Result; site: Site }) {
  return (
    <span class={`device ${site}`}>
      <span aria-hidden="true">{siteSigns[site]} </span>
      {deviceName(result, site)}
    </span>
  );
}

/** A bar of shares from 0 to 1, for figures that are also given as text. */
export function Bar({ parts }: { parts: readonly { name: string; share: number }[] }) {
  return (
    <span class="meter" aria-hidden="true">
      {parts.map(
        ({ name, share }) =>
          share > 0 && <span class={name} style={{ width: `${share * 100}%` }} />,
      )}
    </span>
  );
}

/** Lets a long name wrap before a slash, rather than anywhere. */
export function Path({ text }: { text: string }) {
  return text.split(/(?=\/)/).map((part) => [<wbr />, part]);
}

export function LayerLink({ subject, show, layer }: SectionProps & { layer: number }) {
  return (
    <button class="link" onClick={() => show({ layer })}>
      <Path text={layerName(at(subject.model.layers, layer))} />
    </button>
  );
}

/** The head of a list that may be very long, and a button that lengthens it. */
export function useHead<T>(list: readonly T[], length: number): [T[], ComponentChildren] {
  const [shown, setShown] = useState(length);
  const left = list.length - shown;
  const step = Math.min(left, 100);
  const button = left > 0 && (
    <button class="more" onClick={() => setShown(shown + step)}>
      Show {step} more{step < left && ` of ${left}`}
    </button>
  );
  return [list.slice(0, shown), button];
}

export function LayerList(props: SectionProps & { layers: readonly number[]; length: number }) {
  const [head, more] = useHead(props.layers, props.length);
  return (
    <>
      <ul class="layer-list">
        {head.map((layer) => (
          <li>
            <span class="muted">{at(props.subject.model.layers, layer).op}</span>{" "}
            <LayerLink subject={props.subject} show={props.show} layer={layer} />
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

export function Hint({ text }: { text: string }) {
  return (
    text && (
      <p class="hint">
        <strong>Try:</strong> {text}
      </p>
    )
  );
}

/** Rows without a value are left out. */
export function Facts({ rows }: { rows: readonly (readonly [string, ComponentChildren])[] }) {
  return (
    <dl class="facts">
      {rows.map(
        ([label, value]) =>
          Boolean(value) && (
            <>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </>
          ),
      )}
    </dl>
  );
}

/** Scrolls sideways on a narrow screen, also by keyboard. */
export function Table(props: {
  label: string;
  head: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <div class="scroller" tabIndex={0} role="group" aria-label={props.label}>
      <table aria-label={props.label}>
        <thead>{props.head && <tr>{props.head}</tr>}</thead>
        <tbody>{props.children}</tbody>
      </table>
    </div>
  );
}
