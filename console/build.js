// node build.js FOLDER: makes the files that the server serves.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const outdir = process.argv[2];
const { metafile } = buildSync({
  entryPoints: { console: "src/main.tsx" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
});
cpSync("static", outdir, { recursive: true });

const libraries = new Set(
  Object.keys(metafile.inputs).flatMap((path) => path.match(/node_modules\/([^/]+)/)?.[1] ?? []),
);
const notices = [...libraries].map(
  (name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`,
);
writeFileSync(`${outdir}/licenses.txt`, notices.join("\n"));
