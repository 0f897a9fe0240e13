// Compares the built structlens with clang on seeded random records, for every target.
// An answer is one record on one target: its size, its alignment and the place of every member.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { clangLayouts } from "./compare/clang-layouts.mjs";
import { randomRecords } from "./compare/random-records.mjs";

const RECORDS_PER_FILE = 500;
const DIFFERENCES_SHOWN = 10;

const { values: options } = parseArgs({
  options: {
    answers: { type: "string", default: "100000" },
    seed: { type: "string", default: "1" },
    clang: { type: "string", default: "clang-19" },
  },
});

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const structlens = (...args) =>
  JSON.parse(
    execFileSync(process.execPath, [cli, ...args, "--format", "json"], { encoding: "utf8", maxBuffer: 1 << 30 }),
  );

function ourLayouts(file, target) {
  const { layouts, unresolved } = structlens("layout", file, "--target", target.name);
  const answers = new Map(unresolved.map(({ name, reason }) => [name, reason]));
  for (const { name, size, align, fields } of layouts) {
    const offsets = Object.fromEntries(fields.map((field) => [field.name, field.bitOffset ?? field.offset * 8]));
    answers.set(name, { size, align, offsets });
  }
  return answers;
}

const { targets } = structlens("targets");
const folder = mkdtempSync(path.join(tmpdir(), "structlens-compare-"));
const perTarget = Math.ceil(Number(options.answers) / targets.length);
let answers = 0;
let differences = 0;
let seed = Number(options.seed) * 1_000_003;
try {
  for (const target of targets) {
    for (let done = 0; done < perTarget; done += RECORDS_PER_FILE) {
      const { source, records } = randomRecords(seed++, Math.min(RECORDS_PER_FILE, perTarget - done), target);
      const file = path.join(folder, "records.c");
      writeFileSync(file, source);
      const [theirs, ours] = [clangLayouts(options.clang, target, source, records), ourLayouts(file, target)];
      for (const { name, members } of records) {
        answers++;
        const expected = theirs.get(name);
        const isWhole = expected && Object.keys(expected.offsets).length === members.length;
        if (isWhole && isDeepStrictEqual(ours.get(name), expected)) continue;
        if (++differences > DIFFERENCES_SHOWN) continue;
        const definition = new RegExp(`(#pragma pack\\(push.*\\n)?.* ${name} \\{.*`).exec(source)?.[0];
        console.log(
          `${target.name}: ${definition}\n  clang:      ${JSON.stringify(expected)}\n  structlens: ${JSON.stringify(ours.get(name))}`,
        );
      }
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
console.log(`${answers} answers on ${targets.length} targets, ${differences} different from ${options.clang}`);
process.exitCode = differences > 0 ? 1 : 0;
