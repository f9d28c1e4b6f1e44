import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Sections } from "./blocks";
import { anchorOf, Path } from "./parts";
import { at, type PlainView, type Labelled, type Report } from "./report";
import { ResultView } from "./result_view";
import { Matrix } from "./sections/matrix";

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return hash;
}

function ThemeButton() {
  const [isDark, setDark] = useState(matchMedia("(prefers-color-scheme: dark)").matches);
  const toggle = () => {
    document.documentElement.dataset.theme = isDark ? "light" : "dark";
    setDark(!isDark);
  };
  return <button onClick={toggle}>{isDark ? "Light" : "Dark"} theme</button>;
}

function Frame({ links, children }: { links: Labelled[]; children: ComponentChildren }) {
  return (
    <>
      <header class="bar">
        <strong class="brand">opfit</strong>
        {links.length > 0 && (
          <nav aria-label="Sections">
            {links.map(([name, anchor]) => (
              <a href={`#${anchor}`}>{name}</a>
            ))}
          </nav>
        )}
        <ThemeButton />
      </header>
      <main>{children}</main>
    </>
  );
}

export function PlainViewApp({ title, sections }: PlainView) {
  useLayoutEffect(() => {
    document.title = `${title} · opfit`;
  }, [title]);
  const named = sections.filter((section) => section.title);
  return (
    <Frame links={named.map((section) => [section.title, anchorOf(section.title)])}>
      <h1>
        <Path text={title} />
      </h1>
      <Sections sections={sections} />
    </Frame>
  );
}

const sections = ["Causes", "Graph", "Findings", "Time", "Operators", "Layers"];

/** Shows the result that the address names, as in #r2 or #r2-graph, or else the matrix. */
export function App({ report }: { report: Report }) {
  const hash = useHash();
  const hasMatrix = report.results.length !== 1 || Boolean(report.gate?.checks.length);
  const index = hasMatrix ? Number(/^#r(\d+)/.exec(hash)?.[1]) : 0;
  const result = report.results[index];
  const model = result && at(report.models, result.model);

  useLayoutEffect(() => {
    document.title = model ? `${model.name} on ${result.target} · opfit` : "opfit report";
    scrollTo(0, 0);
    if (hasMatrix && location.hash) document.querySelector("h1")?.focus();
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, [hasMatrix, model, result]);

  if (!model) {
    return (
      <Frame links={[]}>
        <Matrix report={report} />
      </Frame>
    );
  }
  const links = sections.map((name): Labelled => [name, `r${index}-${anchorOf(name)}`]);
  return (
    <Frame links={hasMatrix ? [["← All results", "all"], ...links] : links}>
      <ResultView key={index} index={index} subject={{ model, result }} />
    </Frame>
  );
}
