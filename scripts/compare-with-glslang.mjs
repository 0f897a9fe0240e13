// Compares the built structlens with glslang on seeded random GLSL.
// An answer is one block, or one struct under one packing: the offset and the strides of every member, and a struct's
// size and alignment.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { randomShader } from "./compare/random-shaders.mjs";
import { spirvLayouts } from "./compare/spirv-layouts.mjs";

const BLOCKS_PER_FILE = 400;
const DIFFERENCES_SHOWN = 10;

const { values: options } = parseArgs({
  options: {
    answers: { type: "string", default: "50000" },
    seed: { type: "string", default: "1" },
    glslang: { type: "string", default: "glslangValidator" },
  },
});

const folder = mkdtempSync(path.join(tmpdir(), "structlens-compare-"));
const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const run = (program, args) => execFileSync(program, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 30 });
const placesOf = (members) =>
  members.map(({ offset, stride, matrixStride }) => [offset, stride, matrixStride].join("/")).join(" ");

/** Each question with glslang's answer and ours. */
function answersFor(seed) {
  const isVulkan = seed % 4 !== 0;
  const { source, blocks, probes } = randomShader(seed, BLOCKS_PER_FILE, isVulkan);
  writeFileSync(path.join(folder, "blocks.comp"), source);
  const flags = isVulkan ? ["-V", "--target-env", "vulkan1.2"] : ["-G"];
  run(options.glslang, [...flags, "blocks.comp", "-o", "blocks.spv"]);
  const theirs = spirvLayouts(readFileSync(path.join(folder, "blocks.spv")));

  const api = isVulkan ? "glsl-vulkan" : "glsl-opengl";
  const targets = [api, "std140", "std430", "scalar"].flatMap((target) => ["--target", target]);
  const report = JSON.parse(run(process.execPath, [cli, "layout", "blocks.comp", ...targets, "--format", "json"]));
  const ours = new Map([...report.layouts, ...report.unresolved].map((each) => [`${each.target} ${each.name}`, each]));
  const answer = (target, name, expected, describe) => {
    const own = ours.get(`${target} ${name}`);
    const line = () => source.split("\n").find((each) => each.includes(` ${name} {`));
    return { target, line, expected, actual: own?.fields ? describe(own) : own?.reason };
  };
  return [
    ...blocks.map((name) => answer(api, name, placesOf(theirs.get(name)), ({ fields }) => placesOf(fields))),
    ...probes.map(({ block, struct, packing }) => {
      const [, { offset, stride, members }] = theirs.get(block);
      const expected = `size ${stride}, align ${offset}: ${placesOf(members())}`;
      return answer(
        packing,
        struct,
        expected,
        (own) => `size ${own.size}, align ${own.align}: ${placesOf(own.fields)}`,
      );
    }),
  ];
}

let [answers, differences] = [0, 0];
try {
  for (let seed = Number(options.seed) * 1_000_003; answers < Number(options.answers); seed++) {
    for (const { target, line, expected, actual } of answersFor(seed)) {
      answers++;
      if (actual !== expected && ++differences <= DIFFERENCES_SHOWN)
        console.log(`${target}: ${line()}\n  glslang:    ${expected}\n  structlens: ${actual}`);
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
console.log(`${answers} answers, ${differences} different from ${options.glslang}`);
process.exitCode = differences > 0 ? 1 : 0;
