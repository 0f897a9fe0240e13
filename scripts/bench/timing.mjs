import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export const percentile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)];

/** One run of a program, with its wall time in seconds. */
export function timedRun(command, args, cwd) {
  const start = performance.now();
  const { stdout, stderr, status, error } = spawnSync(command, args, { cwd, maxBuffer: 1 << 30 });
  if (error) throw error;
  return { seconds: (performance.now() - start) / 1000, stdout, stderr, status };
}

/** The median time of each job. The jobs take turns, so that a busy moment falls on all of them. */
export function medians(rounds, ...jobs) {
  const times = Array.from({ length: rounds }, () => jobs.map((job) => job()));
  return jobs.map((_, index) =>
    percentile(
      times.map((round) => round[index]),
      0.5,
    ),
  );
}

export async function inFolderWith(files, use) {
  const folder = mkdtempSync(path.join(tmpdir(), "structlens-bench-"));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
