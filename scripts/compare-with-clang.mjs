// Compares the built structlens with clang or gcc on seeded random C records or C++ classes, or with nvcc on both.
// An answer is one record on one target: its size, its alignment and the place of every member.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { CLANG_TRIPLES, clangLayouts } from "./compare/clang-layouts.mjs";
import { gccLayouts, hasGcc } from "./compare/gcc-layouts.mjs";
import { nvccLayouts } from "./compare/nvcc-layouts.mjs";
import { randomClasses } from "./compare/random-classes.mjs";
import { randomRecords } from "./compare/random-records.mjs";

const RECORDS_PER_FILE = 500;
const DIFFERENCES_SHOWN = 10;

const { values: options } = parseArgs({
  options: {
    answers: { type: "string", default: "100000" },
    seed: { type: "string", default: "1" },
    clang: { type: "string", default: "clang-19" },
    nvcc: { type: "string", default: "nvcc" },
    // clang or gcc
    compiler: { type: "string", default: "clang" },
    // More flags for both sides, such as -fpack-struct=2
    flag: { type: "string", multiple: true, default: [] },
    target: { type: "string", multiple: true },
    // c, cpp or cuda
    language: { type: "string", default: "c" },
  },
});

const folder = mkdtempSync(path.join(tmpdir(), "structlens-compare-"));
const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const structlens = (...args) =>
  JSON.parse(
    execFileSync(process.execPath, [cli, ...args, "--format", "json"], {
      cwd: folder,
      encoding: "utf8",
      maxBuffer: 1 << 30,
    }),
  );

function ourLayouts(file, target) {
  const { layouts, unresolved } = structlens("layout", file, "--target", target.name);
  const answers = new Map(unresolved.map(({ name, reason }) => [name, reason]));
  for (const { name, size, align, fields } of layouts) {
    const places = fields.map((field) => `${field.name.replace(/.*::/, "")}@${field.bitOffset ?? field.offset * 8}`);
    answers.set(name, { size, align, places: places.filter((place) => !place.startsWith("(")) });
  }
  return answers;
}

const isCpp = options.language === "cpp";
const language = isCpp ? "c++" : "c";
const standard = { c: [], cpp: ["-std=c++20"], cuda: ["-std=c++17"] }[options.language];
const flags = [...standard, ...options.flag];
const { oracle, suits, ask } = {
  clang: {
    oracle: options.clang,
    suits: ({ name, side }) =>
      isCpp ? (name in CLANG_TRIPLES && side === "host") || name === "hip" : name in CLANG_TRIPLES,
    ask: (target, source, records) => clangLayouts(options.clang, target, language, flags, source, records),
  },
  gcc: {
    oracle: "gcc",
    suits: (target) => hasGcc(target, language),
    ask: (target, source, records) => gccLayouts(target, language, flags, source, records, folder),
  },
  nvcc: {
    oracle: options.nvcc,
    suits: ({ name }) => name === "cuda-linux",
    ask: (_target, source, records) => nvccLayouts(options.nvcc, flags, source, records, folder),
  },
}[options.language === "cuda" ? "nvcc" : options.compiler];
const { fileName, generate } = {
  c: { fileName: "records.c", generate: (seed, count, target) => randomRecords(seed, count, target, options.compiler) },
  cpp: { fileName: "records.cpp", generate: randomClasses },
  cuda: {
    fileName: "records.cu",
    generate: (seed, count, target) =>
      seed % 2 ? randomRecords(seed, count, target) : randomClasses(seed, count, target, true),
  },
}[options.language];

/** A record's definition, and then those that it builds on. */
function definitionOf(name, source) {
  const names = new Set([name]);
  const texts = [];
  for (const each of names) {
    const [text = ""] = new RegExp(`(#pragma pack\\(push.*\\n)?.* ${each} [{:].*`).exec(source) ?? [];
    for (const used of text.match(/\br\d+\b/g) ?? []) names.add(used);
    texts.push(text);
  }
  return texts.join("\n  ");
}

/** nvcc is asked only for some members. */
function comparable(answer, expected) {
  if (typeof answer !== "object") return answer;
  const nameOf = (place) => place.split("@")[0];
  const isAsked = (place) => options.language !== "cuda" || expected.places.map(nameOf).includes(nameOf(place));
  return { ...answer, places: answer.places.filter(isAsked).sort() };
}

const targets = structlens("targets").targets.filter(
  (target) => suits(target) && (options.target?.includes(target.name) ?? true),
);
const perTarget = Math.ceil(Number(options.answers) / targets.length);
let answers = 0;
let differences = 0;
let declined = 0;
let seed = Number(options.seed) * 1_000_003;
try {
  // Where gcc and clang disagree, structlens answers for the one that the build names.
  const command = { directory: folder, file: fileName, arguments: [oracle, ...flags, "-c", fileName] };
  writeFileSync(path.join(folder, "compile_commands.json"), JSON.stringify([command]));
  for (const target of targets) {
    for (let done = 0; done < perTarget; done += RECORDS_PER_FILE) {
      const { source, records } = generate(seed++, Math.min(RECORDS_PER_FILE, perTarget - done), target);
      const file = path.join(folder, fileName);
      writeFileSync(file, source);
      const [theirs, ours] = [ask(target, source, records), ourLayouts(file, target)];
      for (const { name, members } of records) {
        // For the types that nvcc or gcc treats in a way of its own, structlens says so and gives no number.
        if (/^(nvcc may lay out|gcc )/.test(ours.get(name))) {
          declined++;
          continue;
        }
        answers++;
        const expected = theirs.get(name);
        const isWhole = expected?.places.length >= members.filter(({ isBitField }) => !isBitField).length;
        if (isWhole && isDeepStrictEqual(comparable(ours.get(name), expected), comparable(expected, expected)))
          continue;
        if (++differences > DIFFERENCES_SHOWN) continue;
        const definition = definitionOf(name, source);
        console.log(
          `${target.name}: ${definition}\n  compiler:   ${JSON.stringify(expected)}\n  structlens: ${JSON.stringify(ours.get(name))}`,
        );
      }
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
console.log(`${answers} answers on ${targets.length} targets, ${differences} different from ${oracle}`);
if (declined > 0) console.log(`${declined} more were declined`);
process.exitCode = differences > 0 ? 1 : 0;
