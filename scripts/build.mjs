// Bundles the command line, the language server and the extension into dist/, and copies tree-sitter's WebAssembly files into grammars/.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { toJsonSchema } from "@valibot/to-json-schema";
import { build } from "esbuild";
import { noticesFor } from "./notices.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const { resolve } = createRequire(import.meta.url);

const GRAMMARS = [
  "web-tree-sitter/web-tree-sitter.wasm",
  "tree-sitter-c/tree-sitter-c.wasm",
  "tree-sitter-c-sharp/tree-sitter-c_sharp.wasm",
];
for (const file of GRAMMARS) {
  const copy = path.join(root, "grammars", path.basename(file));
  copyFileSync(resolve(file), copy);
  chmodSync(copy, 0o644);
}

const common = { absWorkingDir: root, outdir: "dist", bundle: true, logLevel: "warning" };
const forNode = { platform: "node", target: "node20", format: "cjs" };

await build({
  ...common,
  entryPoints: [
    { in: "client/src/view/main.ts", out: "view" },
    { in: "client/src/view/main.css", out: "view" },
  ],
  minify: true,
});

const { metafile } = await build({
  ...common,
  metafile: true,
  entryPoints: {
    program: "server/src/cli/main.ts",
    server: "server/src/lsp/main.ts",
    protocol: "server/src/lsp/server.ts",
    engine: "server/src/lsp/engine-main.ts",
    index: "server/src/library.ts",
    extension: "client/src/extension.ts",
  },
  external: ["vscode"],
  // The default entry of jsonc-parser loads its parts in a way that a bundler cannot follow.
  mainFields: ["module", "main"],
  ...forNode,
  // Its ES module reads import.meta and calls import(), which a script that is compiled by hand cannot.
  alias: { "web-tree-sitter": resolve("web-tree-sitter") },
  supported: { "dynamic-import": false },
});

await build({
  ...common,
  ...forNode,
  entryPoints: { cli: "server/src/cli/launch.ts" },
  banner: { js: "#!/usr/bin/env node" },
});
await build({ ...common, ...forNode, entryPoints: { thread: "server/src/lsp/thread-main.ts" } });
// V8 compares only the lengths of sources, so it could take an earlier build's bytecode for this one's.
for (const name of readdirSync(path.join(root, "dist")))
  if (name.endsWith(".bytecode")) rmSync(path.join(root, "dist", name));
execFileSync(process.execPath, ["scripts/keep-bytecode.mjs"], { cwd: root, maxBuffer: 1 << 26 });
execFileSync(process.execPath, ["scripts/keep-engine-bytecode.mjs"], { cwd: root });

const bundled = [...Object.keys(metafile.inputs), ...GRAMMARS.map((file) => `node_modules/${file}`)];
writeFileSync(path.join(root, "dist/NOTICES.txt"), noticesFor(root, bundled));
copyFileSync(path.join(root, "server/src/api.d.ts"), path.join(root, "dist/index.d.ts"));

const entryPoints = ["server/src/workspace/configuration/schema.ts"];
const { outputFiles } = await build({ ...common, entryPoints, format: "esm", write: false });
const { CONFIGURATION_SCHEMA } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
const schema = {
  ...toJsonSchema(CONFIGURATION_SCHEMA),
  title: "structlens.json",
  allowComments: true,
  allowTrailingCommas: true,
};
writeFileSync(path.join(root, "dist/structlens.schema.json"), JSON.stringify(schema));
