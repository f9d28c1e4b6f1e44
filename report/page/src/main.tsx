import { render } from "preact";
import { App } from "./app";
import type { Report } from "./report";
import "./styles/base.css";
import "./styles/graph.css";
import "./styles/sections.css";

const report = JSON.parse(document.getElementById("report")?.textContent ?? "") as Report;
render(<App report={report} />, document.body.appendChild(document.createElement("div")));
