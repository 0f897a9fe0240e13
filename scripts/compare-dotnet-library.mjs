// Holds the built-in C# library types against their published source.
//
//   node scripts/compare-dotnet-library.mjs FOLDER...
//
// Each folder holds the source of one library, such as src/Unity.Mathematics. Every struct in it that is also built in
// must have the same size and alignment both ways, managed and marshalled.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const program = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

function layoutsIn(cwd) {
  const files = readdirSync(cwd, { recursive: true }).filter((file) => file.endsWith(".cs"));
  const command = [
    program,
    "layout",
    ...files,
    "--target",
    "dotnet-x64",
    "--target",
    "marshal-x64",
    "--format",
    "json",
  ];
  return JSON.parse(execFileSync(process.execPath, command, { cwd, maxBuffer: 1 << 28 })).layouts;
}

/** Each built-in type is measured as the one member of a struct. */
function builtInLayouts(names) {
  const folder = mkdtempSync(join(tmpdir(), "structlens-"));
  try {
    const holders = names.map((name, index) => `struct Holder${index} { global::${name} value; }`);
    writeFileSync(join(folder, "Holders.cs"), holders.join("\n"));
    return layoutsIn(folder).map((layout) => ({ ...layout, name: names[layout.name.slice("Holder".length)] }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

for (const folder of process.argv.slice(2)) {
  const published = layoutsIn(folder).filter(({ name, fields }) => fields.length > 0 && !name.includes("<"));
  const builtIn = builtInLayouts([...new Set(published.map(({ name }) => name))]);
  const differing = builtIn.filter((ours) => {
    const theirs = published.find(({ name, target }) => name === ours.name && target === ours.target);
    return theirs?.size !== ours.size || theirs.align !== ours.align;
  });
  for (const { name, target } of differing) console.log(`${name} differs on ${target}`);
  console.log(`${folder}: ${builtIn.length} layouts compared, ${differing.length} differ`);
  if (differing.length > 0 || builtIn.length === 0) process.exitCode = 1;
}
