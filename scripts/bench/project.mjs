import { readdirSync } from "node:fs";
import { CLI, percentile, timedRun } from "./timing.mjs";

const SAMPLE_SIZE = 40;
const REPORT_MEMORY = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";
const PASSES = {
  c: [[]],
  cc: [[]],
  cpp: [[]],
  cl: [["-target", "spir64"]],
  cu: [
    ["--cuda-host-only", "-nocudalib"],
    ["--cuda-device-only", "--cuda-gpu-arch=sm_75", "-nocudalib"],
  ],
};

/**
 * `check` on a folder, beside clang's syntax check for one host and one device. clang is timed on an even sample of the
 * files, and those in which it finds an error count for nothing.
 */
export function project({ folder, clang, "clang-flag": flags, "kernel-flag": kernelFlags }) {
  const args = ["--import", REPORT_MEMORY, CLI, "check", "--format", "json"];
  const runs = Array.from({ length: 3 }, () => timedRun(process.execPath, args, folder));
  const ours = percentile(
    runs.map(({ seconds }) => seconds),
    0.5,
  );
  const kilobytes = Math.max(...runs.map(({ stderr }) => Number(String(stderr).trim().split("\n").at(-1))));

  const passesOf = (file) => PASSES[file.split(".").at(-1)];
  const files = readdirSync(folder, { recursive: true }).filter(passesOf).sort();
  const sample = files.filter((_, index) => index % Math.ceil(files.length / SAMPLE_SIZE) === 0);
  const compile = (file) => {
    const own = file.endsWith(".cl") ? [...flags, ...kernelFlags] : flags;
    return passesOf(file).map((pass) => timedRun(clang, ["-fsyntax-only", "-w", ...pass, ...own, file], folder));
  };
  const compiled = sample.map(compile).filter((passes) => passes.every(({ status }) => status === 0));
  const theirs = (compiled.flat().reduce((sum, { seconds }) => sum + seconds, 0) / sample.length) * files.length;
  return {
    [folder]: {
      "structlens, s": +ours.toFixed(1),
      MiB: Math.round(kilobytes / 1024),
      "clang, s": Math.round(theirs),
      ratio: +(theirs / ours).toFixed(1),
      "clang compiles": `${compiled.length} of ${sample.length} files`,
    },
  };
}
