// Times `structlens check` on a folder beside clang's syntax check of the same files, for one host and one device.
// Clang is timed on an even sample and scaled up. Arguments after the folder go to clang, such as -I and -D.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

const SAMPLE_SIZE = 60;
const RUNS = 3;

const [folder, ...clangFlags] = process.argv.slice(2);
if (!folder) {
  console.error("usage: node scripts/time-project.mjs FOLDER [CLANG FLAGS]");
  process.exit(2);
}

function timed(command, args) {
  const start = performance.now();
  const { stdout, status, error } = spawnSync(command, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 30 });
  if (error) throw error;
  return { seconds: (performance.now() - start) / 1000, stdout, status };
}

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const runs = Array.from({ length: RUNS }, () => timed(process.execPath, [cli, "check", "--format", "json"]));
const median = runs.toSorted((a, b) => a.seconds - b.seconds)[RUNS >> 1];
console.log(`structlens: ${median.seconds.toFixed(1)} s`, JSON.stringify(JSON.parse(median.stdout).summary));

const files = readdirSync(folder, { recursive: true })
  .filter((file) => /\.(c|cpp|cl)$/.test(file))
  .sort();
const sample = files.filter((_, index) => index % Math.ceil(files.length / SAMPLE_SIZE) === 0);
const results = sample.map((file) =>
  timed("clang-19", [
    "-fsyntax-only",
    "-w",
    ...(file.endsWith(".cl") ? ["-target", "spir64"] : []),
    ...clangFlags,
    file,
  ]),
);
const seconds = (results.reduce((sum, result) => sum + result.seconds, 0) / sample.length) * files.length;
const failed = results.filter(({ status }) => status !== 0).length;
console.log(
  `clang-19: about ${seconds.toFixed(0)} s for ${files.length} files (${failed} of ${sample.length} sampled had errors)`,
);
