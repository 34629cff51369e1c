// Bundles the page, with its libraries' licences. With --check, fails if what is kept differs.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const KEPT = "../polyseme_flows/explore/static";
const text = (path) => readFileSync(path, "utf8");

const { outputFiles } = await build({
  entryPoints: { page: "src/main.tsx", style: "src/style.css" },
  outdir: KEPT,
  bundle: true,
  minify: true,
  lineLimit: 500,
  target: "es2022",
  legalComments: "none",
  write: false,
});

// From the lock file, since regl-scatterplot comes with its own dependencies bundled. It also
// holds copies of kdbush and simplify-js, which package.json names only for their licences.
function licences() {
  const { packages } = JSON.parse(text("package-lock.json"));
  const shipped = Object.entries(packages).filter(([folder, own]) => folder && !own.dev);
  const notices = shipped.map(([folder, { version, license }]) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const name = folder.split("node_modules/").at(-1);
    const terms = text(join(folder, file));
    return `${name} ${version} (${license})\n\n${terms.replaceAll("\r", "").trim()}\n`;
  });
  return ["page.js holds these libraries.\n", ...notices].join(`\n${"-".repeat(80)}\n\n`);
}

const files = {
  "index.html": text("src/index.html"),
  "licences.txt": licences(),
  ...Object.fromEntries(outputFiles.map((file) => [basename(file.path), file.text])),
};
mkdirSync(KEPT, { recursive: true });
for (const [name, content] of Object.entries(files)) {
  const path = join(KEPT, name);
  if (!process.argv.includes("--check")) writeFileSync(path, content);
  else if (!readdirSync(KEPT).includes(name) || text(path) !== content) {
    console.error(`${path} is not what its source gives: run \`make page\``);
    process.exitCode = 1;
  }
}
