// What `structlens check` costs when a project grows tenfold. Arguments choose rows, such as `CUDA files`.
// Time is CPU time and memory the peak, both of the whole process. Run `npm run build` first.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { DIRECTIONS, LANGUAGES } from "./growing-projects.mjs";

const GROWTH = 10;
const MOST_COST = 12;
const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

function measure(files) {
  const cwd = mkdtempSync(path.join(tmpdir(), "structlens-"));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(cwd, name), text);
    const args = ["--import", REPORT_USAGE, CLI, "check", "--fail-on", "never", "--format", "json"];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: 1 << 30 });
    if (status !== 0) throw new Error(`The check failed: ${stderr}${stdout.slice(0, 1000)}`);
    const { summary } = JSON.parse(stdout);
    // A refusal is quick, and would flatter the figures.
    if (summary.pairs === 0 || summary.unresolved + summary.unpaired > 0)
      throw new Error(`Not everything was compared: ${JSON.stringify(summary)}`);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
    return { seconds: (userCPUTime + systemCPUTime) / 1e6, mebibytes: maxRSS / 1024 };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function chosen(table) {
  const named = Object.entries(table).filter(([name]) => process.argv.includes(name));
  return named.length > 0 ? named : Object.entries(table);
}

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const growth = (small, large, digits) =>
  `${small.toFixed(digits)} → ${large.toFixed(digits)} (×${(large / small).toFixed(1)})`;

row("Language", "Grows", "CPU seconds", "The same, less start-up", "MiB");
row(...Array(5).fill("---"));
for (const [language, write] of chosen(LANGUAGES)) {
  const startUp = measure(DIRECTIONS.files.project(1, write)).seconds;
  for (const [direction, { size, project }] of chosen(DIRECTIONS)) {
    const [small, large] = [size, size * GROWTH].map((each) => measure(project(each, write)));
    row(
      language,
      `${direction}, ${size} → ${size * GROWTH}`,
      growth(small.seconds, large.seconds, 2),
      growth(Math.max(small.seconds - startUp, 0.01), large.seconds - startUp, 2),
      growth(small.mebibytes, large.mebibytes, 0),
    );
    if (large.seconds > small.seconds * MOST_COST || large.mebibytes > small.mebibytes * MOST_COST)
      process.exitCode = 1;
  }
}
