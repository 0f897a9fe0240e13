import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { CLANG_TRIPLES } from "../compare/clang-layouts.mjs";
import { largeProject } from "./large-project.mjs";
import { CLI, inFolderWith, medians, timedRun } from "./timing.mjs";

const TARGETS = Object.keys(CLANG_TRIPLES).filter((name) => !name.startsWith("opencl"));
const DUMP = ["-ffreestanding", "-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete"];
const milliseconds = (seconds) => Math.round(seconds * 1000);

function succeeding(command, args, folder, wanted = 0) {
  const { seconds, status, stderr } = timedRun(command, args, folder);
  if (status !== wanted) throw new Error(`${command} failed: ${stderr}`);
  return seconds;
}

/** A header of 10,000 lines on every CPU target: one run of structlens, and one of clang for each target. */
export async function layouts({ clang }) {
  const measure = (folder) => {
    const targets = TARGETS.flatMap((name) => ["--target", name]);
    const dump = (name) => succeeding(clang, ["-target", CLANG_TRIPLES[name], ...DUMP, "types.h"], folder);
    const [ours, theirs] = medians(
      5,
      () => succeeding(process.execPath, [CLI, "layout", "types.h", "--format", "json", ...targets], folder),
      () => TARGETS.map(dump).reduce((sum, seconds) => sum + seconds),
    );
    return {
      "structlens, ms": milliseconds(ours),
      "clang, ms": milliseconds(theirs),
      ratio: +(theirs / ours).toFixed(2),
    };
  };
  const header = (hasFunctions) => ({ "types.h": largeProject(10_000, hasFunctions)["types.h"] });
  return {
    "records and functions": await inFolderWith(header(true), measure),
    "records alone": await inFolderWith(header(false), measure),
  };
}

/** What `check` costs over Node's own start, on a project with one fault and its verified fix. */
export function startUp() {
  const example = fileURLToPath(new URL("../../examples/lights", import.meta.url));
  return inFolderWith({}, (folder) => {
    cpSync(example, folder, { recursive: true });
    const [check, node] = medians(
      15,
      () => succeeding(process.execPath, [CLI, "check"], folder, 1),
      () => succeeding(process.execPath, ["-e", "0"], folder),
    );
    return { "examples/lights": { "check, ms": milliseconds(check), "node -e 0, ms": milliseconds(node) } };
  });
}
