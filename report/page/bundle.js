// Usage: node bundle.js OUTPUT LICENCES
// Writes the whole page as one file, in which opfit replaces {{report}}, and the licences it holds.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import lock from "./package-lock.json" with { type: "json" };

const [output = "page.html", licencesOutput = "licences.txt"] = process.argv.slice(2);

const { outputFiles } = await build({
  entryPoints: ["src/main.tsx"],

  outdir: "unwritten",
  write: false,
  bundle: true,
  minify: true,
  legalComments: "none",
  target: "es2022",
});

/** @param {string} extension */
function bundled(extension) {
  const text = outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? "";
  // Either would change where a browser, or opfit, takes the element to end.
  if (/<!--|\{\{\w+\}\}/.test(text)) throw new Error(`The ${extension} bundle cannot be inlined`);
  return text;
}

/** @param {string} folder */
function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file`);
  const name = folder.replace(/.*node_modules\//, "");
  return `${name}\n\n${readFileSync(join(folder, file), "utf8").replaceAll("\r", "").trim()}`;
}

/** The licence of every package that the page depends on, in full. */
function licences() {
  // By the lock and not by the files that esbuild read, since dagre's holds a copy of graphlib.
  const folders = Object.entries(lock.packages)
    .filter(([folder, entry]) => folder && !("dev" in entry) && !folder.includes("esbuild"))
    .map(([folder]) => folder);
  return `${folders.map(licenceOf).join("\n\n\n")}\n`;
}

/** @param {string} text */
function hashOf(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const script = `${bundled(".js")}/*! This page holds these libraries.\n\n${licences()}*/\n`;
const style = bundled(".css");
// Whatever a model's names hold, the browser runs this one script and fetches nothing.
const policy = `default-src 'none'; img-src data:; script-src ${hashOf(script)}; style-src ${hashOf(style)}`;

const page = readFileSync("src/page.html", "utf8")
  .replace("{{policy}}", () => policy)
  .replace("{{style}}", () => `<style>${style}</style>`)
  .replace("{{script}}", () => `<script>${script}</script>`);
writeFileSync(output, page);
writeFileSync(licencesOutput, licences());
