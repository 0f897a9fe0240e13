// Bundles the command line, the library, the language server and the extension into dist/, and copies tree-sitter's
// WebAssembly files into grammars/. With --sourcemap, a debugger can show the TypeScript.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { toJsonSchema } from "@valibot/to-json-schema";
import { build } from "esbuild";
import { noticesFor } from "./notices.mjs";

const { sourcemap } = parseArgs({ options: { sourcemap: { type: "boolean", default: false } } }).values;
const root = fileURLToPath(new URL("..", import.meta.url));
const { resolve } = createRequire(import.meta.url);

// Both packages take what is in dist/, so nothing of an earlier build may stay.
rmSync(path.join(root, "dist"), { recursive: true, force: true });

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
const forNode = { platform: "node", target: "node20", format: "cjs", sourcemap };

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
  // Its ES module reads import.meta, which a CommonJS bundle lacks.
  alias: { "web-tree-sitter": resolve("web-tree-sitter") },
  // An import() would start Node's loader of ES modules, which nothing else needs.
  supported: { "dynamic-import": false },
});

await build({
  ...common,
  ...forNode,
  entryPoints: { cli: "server/src/cli/launch.ts" },
  banner: { js: "#!/usr/bin/env node" },
});
// `npm link` points at this file, and sets the mode only once.
chmodSync(path.join(root, "dist/cli.js"), 0o755);

const bundled = [...Object.keys(metafile.inputs), ...GRAMMARS.map((file) => `node_modules/${file}`)];
writeFileSync(path.join(root, "dist/NOTICES.txt"), noticesFor(root, bundled));

const tsc = path.join(path.dirname(resolve("typescript/package.json")), "bin/tsc");
execFileSync(process.execPath, [tsc, "--project", "tsconfig.library.json"], { cwd: root, stdio: ["ignore", 2, 2] });
renameSync(path.join(root, "dist/library.d.ts"), path.join(root, "dist/index.d.ts"));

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
