// Compares structlens with the .NET runtime on seeded random structs. It needs an x64 machine with a .NET SDK.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { FIXES } from "../test/support/csharp-fixes.mjs";
import { randomStructs } from "./compare-dotnet/random-structs.mjs";
import { openRuntime } from "./compare-dotnet/runtime.mjs";

const BATCH = 1000;
const SHOWN = 4;
const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

const { values } = parseArgs({
  options: {
    structs: { type: "string", default: "10000" },
    seed: { type: "string", default: "1" },
    dotnet: { type: "string", default: "dotnet" },
    runtime: { type: "string" },
  },
});

/** In the form that Measure.cs prints. The marshaller does not tell an alignment. */
function textOf({ size, align, fields, target }) {
  const offsets = fields.map(({ name, offset }) => `${name}:${offset}`).sort();
  return `${size}${target.startsWith("dotnet") ? `/${align}` : ""} ${offsets.join(" ")}`;
}

function outcomeOf(ours, theirs) {
  if (theirs === "crashed") return "crashed the runtime";
  if (ours === "refused") return ours === theirs ? "refused by both" : "unresolved";
  return ours === theirs ? "equal" : "different";
}

const directory = mkdtempSync(path.join(tmpdir(), "structlens-"));
const runtime = openRuntime(values.dotnet, values.runtime ?? values.dotnet, directory);
const major = Number.parseInt(runtime.version, 10);
const targets = [`dotnet-x64@${major}`, `marshal-x64@${major}`];
const tallies = targets.map(() => ({
  equal: 0,
  "refused by both": 0,
  "crashed the runtime": 0,
  unresolved: 0,
  different: 0,
}));
const file = path.join(directory, "Types.cs");

for (let done = 0; done < Number(values.structs); done += BATCH) {
  const seed = Number(values.seed) * 1000 + done / BATCH;
  const count = Math.min(BATCH, Number(values.structs) - done);
  writeFileSync(file, randomStructs(seed, count, major));
  const names = Array.from({ length: count }, (_, index) => `Batch${seed}.S${index}`);
  const args = [cli, "layout", file, "--format", "json", ...targets.flatMap((target) => ["--target", target])];
  const { layouts, unresolved } = JSON.parse(
    execFileSync(process.execPath, args, { cwd: directory, maxBuffer: 2 ** 30 }),
  );
  const ours = new Map([...layouts, ...unresolved].map((row) => [`${row.target} ${row.name}`, row]));
  const lines = readFileSync(file, "utf8").split("\n");
  for (const [name, answers] of runtime.layouts([file], names)) {
    for (const [index, target] of targets.entries()) {
      const row = ours.get(`${target} ${name}`);
      const answer = row?.fields ? textOf(row) : "refused";
      const outcome = outcomeOf(answer.trim(), answers[index].trim());
      if (++tallies[index][outcome] > SHOWN || (outcome !== "different" && outcome !== "unresolved")) continue;
      const text = lines[(row?.line ?? 0) - 1] ?? "";
      const held = lines.filter((line) =>
        text.match(/\bS\d+\b/g)?.some((each) => new RegExp(`(struct|class) ${each} `).test(line)),
      );
      console.log([`${outcome} on ${target}: ${name}`, ...held].join("\n  "));
      console.log(`  runtime    ${answers[index]}\n  structlens ${row?.reason ?? answer}`);
    }
  }
}
let wrongFixes = 0;
const fixes = FIXES.filter(({ after }) => after && major >= 8);
for (const { name, after, layout } of fixes) {
  writeFileSync(file, after);
  // A file that does not compile throws.
  const answer = runtime.layouts([file], ["S"]).get("S")[1];
  if (layout === undefined || answer === layout) continue;
  wrongFixes++;
  console.log(`after the fix for ${name}, the runtime has ${answer} and not ${layout}`);
}
console.log(`${fixes.length} fixed files compile, and the runtime contradicts ${wrongFixes}`);
rmSync(directory, { recursive: true });

for (const [index, target] of targets.entries()) {
  const counts = Object.entries(tallies[index]).map(([outcome, count]) => `${count} ${outcome}`);
  console.log(`${target} against .NET ${runtime.version}: ${counts.join(", ")}`);
}
process.exitCode = wrongFixes > 0 || tallies.some(({ different }) => different > 0) ? 1 : 0;
