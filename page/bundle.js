// Usage: node bundle.js OUTPUT
// Writes the whole page as one file, in which opfit replaces {{report}}.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [output = "page.html"] = process.argv.slice(2);

const { outputFiles, metafile } = await build({
  entryPoints: ["src/main.tsx"],

  outdir: "unwritten",
  write: false,
  metafile: true,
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

/** The licence of every package that is bundled, in full. */
function notices() {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const licences = [...new Set(folders)].sort().map(licenceOf);
  return `/*! This page holds these libraries.\n\n${licences.join("\n\n\n")}\n*/\n`;
}

/** @param {string} text */
function hashOf(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const script = bundled(".js") + notices();
const style = bundled(".css");
// Whatever a model's names hold, the browser runs this one script and fetches nothing.
const policy = `default-src 'none'; img-src data:; script-src ${hashOf(script)}; style-src ${hashOf(style)}`;

const page = readFileSync("src/page.html", "utf8")
  .replace("{{policy}}", () => policy)
  .replace("{{style}}", () => `<style>${style}</style>`)
  .replace("{{script}}", () => `<script>${script}</script>`);
writeFileSync(output, page);
