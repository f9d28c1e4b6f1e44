import { render } from "preact";
import { App, PlainViewApp } from "./app";
import type { PlainView, Report } from "./report";
import "./styles/base.css";
import "./styles/graph.css";
import "./styles/sections.css";

const report = JSON.parse(document.getElementById("report")?.textContent ?? "") as
  Report | PlainView;
const app = "sections" in report ? <PlainViewApp {...report} /> : <App report={report} />;
render(app, document.body.appendChild(document.createElement("div")));
