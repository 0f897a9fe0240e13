// Compiles and runs C# hosts with their libraries before and after a plain `--fix`, and compares what they print.
// It needs x64 Linux with gcc and a .NET SDK.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { HOSTS } from "../test/support/csharp-hosts.mjs";
import { OPTIONS, openCompiler } from "./compare-dotnet/runtime.mjs";

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

const { values, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: {
    dotnet: { type: "string", default: "dotnet" },
    // Also shows what the fixes that are held back would have done.
    unsafe: { type: "boolean", default: false },
  },
});
const { compile } = openCompiler(values.dotnet, values.dotnet);

function compilerOptionsOf(project = "") {
  const language = /<LangVersion>(.*?)</.exec(project)?.[1] ?? "latest";
  return [`-langversion:${language}`, ...(project.includes("TreatWarningsAsErrors") ? ["-warnaserror"] : [])];
}

/** What the program prints of its own work and of the library's. Only the C# in the top folder is the program's. */
function outcomeIn(directory, files) {
  const sources = Object.keys(files).filter((name) => /^\w+\.cs$/.test(name));
  const paths = sources.map((name) => path.join(directory, name));
  try {
    const program = compile(paths, path.join(directory, "Host"), "exe", compilerOptionsOf(files["A.csproj"]));
    const { stdout, stderr, status } = spawnSync(values.dotnet, [program], { ...OPTIONS, cwd: directory });
    return status === 0 ? { own: stdout, native: stderr } : { failure: `it fails: ${stderr.split("\n")[0]}` };
  } catch (error) {
    return { failure: `it does not compile: ${error.stdout?.match(/error .*/)?.[0] ?? error.message}` };
  }
}

/** Whether `--fix` changed a file. */
function fix(directory, files, flags) {
  spawnSync(process.execPath, [cli, "check", "--fix", ...flags], { cwd: directory });
  return Object.entries(files).some(([name, text]) => readFileSync(path.join(directory, name), "utf8") !== text);
}

function harmOf(before, after) {
  if (before.failure) return `before the fix, ${before.failure}`;
  if (after.failure) return after.failure;
  return before.own === after.own ? undefined : `it prints '${after.own}' in place of '${before.own}'`;
}

/** What went wrong with one host, if anything did. */
function faultIn(directory, { name, files, risk, native }) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(directory, file)), { recursive: true });
    writeFileSync(path.join(directory, file), text);
  }
  execFileSync("gcc", ["-shared", "-fPIC", "-o", "liblib.so", "lib.c"], { cwd: directory });
  const before = !risk || values.unsafe ? outcomeIn(directory, files) : {};
  const isFixed = fix(directory, files, []);
  if (isFixed === (risk !== undefined)) return isFixed ? "it was edited" : "it was not mended";
  if (risk) {
    if (values.unsafe && fix(directory, files, ["--unsafe-fixes"]))
      console.log(`held back: ${name}: ${harmOf(before, outcomeIn(directory, files)) ?? "this build is unharmed"}`);
    return before.failure;
  }
  const after = outcomeIn(directory, files);
  return harmOf(before, after) ?? (after.native === native ? undefined : `the library gives '${after.native}'`);
}

const hosts = HOSTS.filter(({ name }) => wanted.length === 0 || wanted.some((word) => name.includes(word)));
let faults = 0;
for (const host of hosts) {
  const directory = mkdtempSync(path.join(tmpdir(), "structlens-"));
  const fault = faultIn(directory, host);
  rmSync(directory, { recursive: true });
  if (fault) console.log(`FAULT: ${host.name}: ${fault}`);
  if (fault) faults++;
}
const held = hosts.filter(({ risk }) => risk).length;
console.log(`${hosts.length - held} hosts to mend and ${held} to leave alone: ${faults} faults`);
process.exitCode = faults > 0 ? 1 : 0;
