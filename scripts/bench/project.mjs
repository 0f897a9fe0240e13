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

/** `check` on a folder, beside clang's syntax check for one host and one device, timed on an even sample of the files. */
export function project({ folder, clang, "clang-flag": flags }) {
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
  const results = sample.map((file) =>
    passesOf(file).map((pass) => timedRun(clang, ["-fsyntax-only", "-w", ...pass, ...flags, file], folder)),
  );
  const theirs = (results.flat().reduce((sum, { seconds }) => sum + seconds, 0) / sample.length) * files.length;
  const failed = results.filter((passes) => passes.some(({ status }) => status !== 0)).length;
  return {
    [folder]: {
      "structlens, s": +ours.toFixed(1),
      MiB: Math.round(kilobytes / 1024),
      "clang, s": Math.round(theirs),
      ratio: +(theirs / ours).toFixed(1),
      "clang's errors": `${failed} of ${sample.length} files`,
    },
  };
}
