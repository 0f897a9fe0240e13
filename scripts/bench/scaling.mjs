import { DIRECTIONS, LANGUAGES } from "./growing-projects.mjs";
import { CLI, inFolderWith, timedRun } from "./timing.mjs";

const GROWTH = 10;
const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

function measure(files) {
  return inFolderWith(files, (cwd) => {
    const args = ["--import", REPORT_USAGE, CLI, "check", "--fail-on", "never", "--format", "json"];
    const { status, stdout, stderr } = timedRun(process.execPath, args, cwd);
    if (status !== 0) throw new Error(`The check failed: ${stderr}${stdout.slice(0, 1000)}`);
    const { summary } = JSON.parse(stdout);
    // A refusal is quick, and would flatter the figures.
    if (summary.pairs === 0 || summary.unresolved + summary.unpaired > 0)
      throw new Error(`Not everything was compared: ${JSON.stringify(summary)}`);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
    return { seconds: (userCPUTime + systemCPUTime) / 1e6, mebibytes: maxRSS / 1024 };
  });
}

const growth = (small, large, digits) =>
  `${small.toFixed(digits)} → ${large.toFixed(digits)} (×${(large / small).toFixed(1)})`;

/** What `check` costs when a project grows tenfold. Time is CPU time and memory the peak, both of the whole process. */
export async function scaling() {
  const rows = {};
  for (const [language, write] of Object.entries(LANGUAGES)) {
    const { seconds: startUp } = await measure(DIRECTIONS.files.project(1, write));
    for (const [direction, { size, project }] of Object.entries(DIRECTIONS)) {
      const small = await measure(project(size, write));
      const large = await measure(project(size * GROWTH, write));
      rows[`${language}: ${direction}, ${size} → ${size * GROWTH}`] = {
        "CPU seconds": growth(small.seconds, large.seconds, 2),
        "the same, less start-up": growth(Math.max(small.seconds - startUp, 0.01), large.seconds - startUp, 2),
        MiB: growth(small.mebibytes, large.mebibytes, 0),
      };
    }
  }
  return rows;
}
