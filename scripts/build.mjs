// Bundles the command line into dist/, and copies tree-sitter's WebAssembly files into grammars/.
import { chmodSync, copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const { resolve } = createRequire(import.meta.url);

for (const file of [
  "web-tree-sitter/web-tree-sitter.wasm",
  "tree-sitter-c/tree-sitter-c.wasm",
  "tree-sitter-c-sharp/tree-sitter-c_sharp.wasm",
]) {
  const copy = path.join(root, "grammars", path.basename(file));
  copyFileSync(resolve(file), copy);
  chmodSync(copy, 0o644);
}

await build({
  absWorkingDir: root,
  entryPoints: { cli: "server/src/cli/main.ts" },
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  // web-tree-sitter reads import.meta.url, which CommonJS lacks.
  define: { "import.meta.url": "bundleUrl" },
  banner: {
    js: '#!/usr/bin/env node\n"use strict";\nconst bundleUrl = require("node:url").pathToFileURL(__filename).href;',
  },
  logLevel: "warning",
});
