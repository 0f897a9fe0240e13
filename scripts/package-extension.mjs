// Gathers the built extension in a temporary folder, and packs it as structlens.vsix, which serves every platform.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";

const root = fileURLToPath(new URL("..", import.meta.url));
const readJson = (file) => JSON.parse(readFileSync(path.join(root, file), "utf8"));

const fromClient = ["README.md", "icon.png", "languages"];
const fromRoot = [
  "LICENSE",
  "docs/rules",
  ...[
    "extension.js",
    "structlens.schema.json",
    "server.js",
    "protocol.js",
    "thread.js",
    "engine.js",
    "view.js",
    "view.css",
    "NOTICES.txt",
  ].map((name) => `dist/${name}`),
  ...readdirSync(path.join(root, "grammars"))
    .filter((name) => name.endsWith(".wasm"))
    .map((name) => `grammars/${name}`),
];

const stage = mkdtempSync(path.join(tmpdir(), "structlens-vsix-"));
try {
  for (const file of fromClient) cpSync(path.join(root, "client", file), path.join(stage, file), { recursive: true });
  for (const file of fromRoot) cpSync(path.join(root, file), path.join(stage, file), { recursive: true });
  // The editor's own Node would reject the bytecode that the launcher is for.
  cpSync(path.join(root, "dist/program.js"), path.join(stage, "dist/cli.js"));
  const manifest = { ...readJson("client/manifest.json"), version: readJson("package.json").version };
  writeFileSync(path.join(stage, "package.json"), JSON.stringify(manifest, null, 2));
  writeFileSync(path.join(stage, ".vscodeignore"), "");
  await createVSIX({
    cwd: stage,
    packagePath: path.join(root, "structlens.vsix"),
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  rmSync(stage, { recursive: true });
}
