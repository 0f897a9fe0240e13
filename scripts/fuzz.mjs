// Runs damaged copies of the test sources through layouts, checks, fixes and the editor's features.
// Each kind of crash or hang is printed once, and its input is saved. Time is CPU time.
import { mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";
import { bundled, repository } from "./bundled.mjs";
import { inputAt } from "./fuzz/mutation.mjs";
import { singleSources, wholeProjects } from "./fuzz/samples.mjs";

const HANG_SECONDS = 10;
const HEAP_MIB = 1024;
/** That of Node's main thread, where the command line runs. */
const STACK_MIB = 1;

const option = (value) => ({ type: "string", default: value });
const { values } = parseArgs({
  options: { seed: option("1"), minutes: option("1"), from: option("0"), inputs: option("Infinity") },
});
const [seed, minutes, from, inputs] = [values.seed, values.minutes, values.from, values.inputs].map(Number);
if ([seed, minutes, from, inputs].some(Number.isNaN)) {
  console.error("usage: node scripts/fuzz.mjs [--seed S] [--minutes M] [--from INDEX] [--inputs COUNT]");
  process.exit(2);
}

const samples = [...wholeProjects(repository), ...singleSources(repository)];
const script = bundled("scripts/fuzz/worker.mjs");
let worker;

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function faultAt(index) {
  worker ??= new Worker(script, {
    workerData: { seed, samples, grammars: path.join(repository, "grammars") },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MIB, stackSizeMb: STACK_MIB },
  });
  return new Promise((resolve) => {
    const deadline = cpuSeconds() + HANG_SECONDS;
    const watch = setInterval(() => cpuSeconds() > deadline && abandon(`No end after ${HANG_SECONDS} s`), 500);
    const finish = (fault) => {
      clearInterval(watch);
      worker.off("message", finish).off("error", abandon);
      resolve(fault);
    };
    const abandon = (fault) => {
      finish(`${fault}, on input ${index}`);
      worker.terminate();
      worker = undefined;
    };
    worker.on("message", finish).on("error", abandon).postMessage(index);
  });
}

function save(index) {
  const folder = path.join(tmpdir(), "structlens-fuzz", `${seed}-${index}`);
  for (const [name, text] of Object.entries(inputAt(seed, index, samples).files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

let isStopped = false;
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => (isStopped = true));

const kinds = new Set();
let count = 0;
let faults = 0;
for (; !isStopped && count < inputs && cpuSeconds() < minutes * 60; count++) {
  const index = from + count;
  const fault = await faultAt(index);
  if (fault === undefined) continue;
  faults++;
  const kind = fault.split("\n", 2).join();
  if (!kinds.has(kind)) console.log(`--seed ${seed} --from ${index} --inputs 1 (${save(index)})\n${fault}\n`);
  kinds.add(kind);
}
await worker?.terminate();
console.log(`${count} inputs in ${cpuSeconds().toFixed(0)} s of CPU time: ${faults} faults of ${kinds.size} kinds`);
process.exitCode = faults > 0 ? 1 : 0;
