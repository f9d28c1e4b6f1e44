import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { at, type Report } from "./report";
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

const sections = ["Causes", "Graph", "Findings", "Time", "Operators", "Layers"];

/** Shows the result that the address names, as in #r2 or #r2-graph, or else the matrix. */
export function App({ report }: { report: Report }) {
  const hash = useHash();
  const { errors = [], stale = [] } = report.gate ?? {};
  const hasMatrix = report.results.length !== 1 || errors.length + stale.length > 0;
  const index = hasMatrix ? Number(/^#r(\d+)/.exec(hash)?.[1]) : 0;
  const result = report.results[index];
  const model = result && at(report.models, result.model);

  useLayoutEffect(() => {
    document.title = model ? `${model.name} on ${result.target} · opfit` : "opfit report";
    scrollTo(0, 0);
    if (hasMatrix && location.hash) document.querySelector("h1")?.focus();
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, [hasMatrix, model, result]);

  return (
    <>
      <header class="bar">
        <strong class="brand">opfit</strong>
        {result && (
          <nav aria-label="Sections">
            {hasMatrix && <a href="#all">← All results</a>}
            {sections.map((name) => (
              <a href={`#r${index}-${name.toLowerCase()}`}>{name}</a>
            ))}
          </nav>
        )}
        <ThemeButton />
      </header>
      <main>
        {model ? (
          <ResultView key={index} index={index} subject={{ model, result }} gate={report.gate} />
        ) : (
          <Matrix report={report} />
        )}
      </main>
    </>
  );
}
