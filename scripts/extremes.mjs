// Runs the command line on input at and past its limits, under a cap on memory and time. Each input lies beside an
// example whose fault must still be found and fixed.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { repository } from "./bundled.mjs";
import { C_FAMILY } from "./extremes/c-family.mjs";
import { CSHARP } from "./extremes/csharp.mjs";
import { GLSL } from "./extremes/glsl.mjs";
import { HLSL } from "./extremes/hlsl.mjs";

const HEAP_MIB = 1024;
const COMMANDS = { layout: ["layout", "."], check: ["check"], fix: ["check", "--fix"] };
const USAGE = `import { writeSync } from "node:fs";
  process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commands: { type: "string", default: Object.keys(COMMANDS).join() },
    seconds: { type: "string", default: "60" },
    keep: { type: "string" },
  },
});

function write(folder, files) {
  rmSync(folder, { recursive: true, force: true });
  cpSync(`${repository}/examples/lights`, `${folder}/lights`, { recursive: true });
  mkdirSync(`${folder}/odd`);
  for (const [name, text] of Object.entries(files)) writeFileSync(`${folder}/odd/${name}`, text);
}

/** Whether the example beside the input got its usual result. */
function goesOn(command, report, folder) {
  if (command === "layout") return report.layouts.some(({ name }) => name === "Light");
  if (command === "check") return report.findings.some(({ file }) => file === "lights/render.c");
  const text = (root) => readFileSync(`${root}/lights/render.c`, "utf8");
  return text(folder) !== text(`${repository}/examples`);
}

function measure(command, folder) {
  const node = [`--max-old-space-size=${HEAP_MIB}`, `--import=data:text/javascript,${encodeURIComponent(USAGE)}`];
  const line = [process.execPath, ...node, `${repository}/dist/cli.js`, ...COMMANDS[command], "--format", "json"];
  const { status, signal, output } = spawnSync("sh", ["-c", `ulimit -t ${values.seconds}; exec "$@"`, "sh", ...line], {
    cwd: folder,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    maxBuffer: 2 ** 29,
  });
  const [, stdout, stderr, usage] = output;
  if (signal) return { fault: signal === "SIGABRT" ? "out of memory" : `no end after ${values.seconds} s` };
  if (status > 1) return { fault: stderr.slice(0, 600) };
  const report = JSON.parse(stdout);
  if (!goesOn(command, report, folder)) return { fault: "the example beside it was lost" };
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  const [refusal] = [...report.problems, ...(report.unresolved ?? [])];
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, mebibytes: maxRSS / 1024, reason: refusal?.reason };
}

const root = values.keep ?? mkdtempSync(path.join(tmpdir(), "structlens-"));
const measured = [];
for (const [name, files] of Object.entries({ ...C_FAMILY, ...CSHARP, ...GLSL, ...HLSL })) {
  if (positionals.length > 0 && !positionals.some((pattern) => new RegExp(pattern).test(name))) continue;
  const folder = path.join(root, values.keep ? name.replaceAll(/\W+/g, "-") : "project");
  write(folder, files());
  const runs = values.commands.split(",").map((command) => ({ name, command, ...measure(command, folder) }));
  const cells = runs.map(
    ({ command, fault, seconds, mebibytes }) =>
      `${command} ${fault ? `FAILED: ${fault}` : `${seconds.toFixed(1)} s ${mebibytes.toFixed(0)} MiB`}`,
  );
  console.log(`${name}: ${cells.join(", ")}. ${runs.find(({ reason }) => reason)?.reason.slice(0, 90) ?? ""}`);
  measured.push(...runs);
}
if (!values.keep) rmSync(root, { recursive: true });

const failures = measured.filter(({ fault }) => fault).length;
console.log(`\n${measured.length} runs, of which ${failures} failed. Time is CPU time.`);
for (const unit of ["seconds", "mebibytes"]) {
  const [worst] = measured.filter(({ fault }) => !fault).sort((a, b) => b[unit] - a[unit]);
  if (worst) console.log(`Most ${unit}: ${worst[unit].toFixed(1)}, for ${worst.command} on "${worst.name}"`);
}
process.exitCode = failures > 0 ? 1 : 0;
