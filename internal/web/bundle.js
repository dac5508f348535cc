// Bundles src/ into app/, which is committed so that Go alone builds dmh.
// With --check it writes nothing, and fails if app/ is not current.

import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const licence = await readFile("node_modules/preact/LICENSE", "utf8");
const notice = "Code generated from internal/web/src by npm run build. DO NOT EDIT.";

const { outputFiles } = await build({
  entryPoints: { main: "src/main.tsx", style: "src/styles/index.css" },
  outdir: "app",
  bundle: true,
  minify: true,
  lineLimit: 200,
  format: "esm",
  target: "es2022",
  banner: { js: `// ${notice}\n/* Includes Preact.\n\n${licence}*/`, css: `/* ${notice} */` },
  write: false,
});

for (const file of outputFiles) {
  if (!process.argv.includes("--check")) {
    await writeFile(file.path, file.contents);
  } else if (file.text !== (await readFile(file.path, "utf8"))) {
    console.error(`${file.path} is not current: commit what npm run build writes.`);
    process.exitCode = 1;
  }
}
