import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

export const repository = fileURLToPath(new URL("..", import.meta.url));

/** The path of a runnable copy of a script that imports TypeScript. It lasts until this process ends. */
export function bundled(script) {
  const folder = mkdtempSync(path.join(tmpdir(), "structlens-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const outfile = path.join(folder, "bundle.mjs");
  buildSync({
    entryPoints: [path.join(repository, script)],
    outfile,
    bundle: true,
    mainFields: ["module", "main"],
    platform: "node",
    format: "esm",
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
  });
  return outfile;
}
