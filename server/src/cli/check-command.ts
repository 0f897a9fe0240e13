import { type Command, Option } from "commander";
import { printable } from "../display/table";
import { unacceptedIn } from "../link/coverage/entry";
import { SEVERITY_RANK } from "../model/finding";
import { countOf } from "../model/text";
import type { CheckResult, FixResult, StoredResult } from "../request";
import { diskFileSystem } from "../workspace/file-system";
import { repositoryOf } from "../workspace/git/repository";
import { displayPath } from "../workspace/paths";
import { writeChanges } from "./changes";
import { checkText, heldBackLines } from "./check-text";
import { githubLines, msvcLines } from "./ci-lines";
import { checkJson, storedReport } from "./json";
import { byteCount, examples, type Options, withSideOptions } from "./options";
import { patchFolder, patchOf } from "./patch";
import { analyse, print, printLines, workingDirectory, writeText } from "./run";
import { sarifLog } from "./sarif";
import { coverageSentence, problemLines } from "./summary-text";
import { uncheckedNotes } from "./unchecked-text";

export function addCheck(program: Command): void {
  withSideOptions(program.command("check"), "sarif", "github", "msvc")
    .description("find the types that a host and a kernel share, and report where their layouts differ")
    .option("--fix", "edit host types to match, where nothing else depends on their layout")
    .option("--diff", "print the edits of --fix as a patch, and write nothing")
    .option("--unsafe-fixes", "with --fix or --diff, also take edits that may change what other code does")
    .option("--baseline <file>", "do not report the findings in this file")
    .addOption(
      new Option("--write-baseline <file>", "write all findings to this file, and exit 0").conflicts(["fix", "diff"]),
    )
    .option("--wasted-padding <bytes>", "add a hint where another member order saves this many bytes", byteCount)
    .addOption(
      new Option(
        "--fail-on <level>",
        "the least severity that gives exit status 1; unchecked is warning, and also anything that was not checked",
      )
        .choices(["error", "warning", "unchecked", "never"])
        .default("error"),
    )
    .addHelpText(
      "after",
      `${examples(
        ["check", "the project in this folder"],
        ["check --fail-on unchecked", "also fail where something was not checked"],
        ["check --diff", "preview the fixes"],
        ["check --host i386-linux --device opencl32", "32-bit targets"],
        ["check src ../sdk/include/sdk.h -D REAL=double", "one more header, and a macro"],
        ["check --write-baseline structlens.baseline.json", "accept what is wrong today"],
      )}\n\nExit status: 0 nothing at or above --fail-on, 1 something that is, 2 a wrong call.`,
    )
    .action(check);
}

async function check(paths: string[], options: Options): Promise<void> {
  const { failOn, writeBaseline } = options;
  if (writeBaseline !== undefined) {
    const stored = await analyse(paths, options, (service, request) => service.baseline(request, writeBaseline));
    if (options.format === "text" || options.format === "json") return store(stored, "finding", options);
    await writeText(stored.path, stored.text);
    // The reader of such a format gets what a check against the new baseline would give.
    report({ ...stored, findings: [], fixes: new Map() }, options);
    return;
  }
  const result = await analyse(paths, options, (service, request) =>
    service[options.fix || options.diff ? "fix" : "check"](request),
  );
  const changes = "changes" in result ? (result as FixResult).changes : [];
  if (options.diff) {
    const folder = patchFolder(changes, workingDirectory());
    process.stdout.write(patchOf(changes, folder));
    printNotes([
      ...heldBackLines(result, workingDirectory()),
      ...(folder === workingDirectory() ? [] : [`Apply the patch in ${folder}.`]),
    ]);
    process.exitCode = changes.length > 0 && failOn !== "never" ? 1 : 0;
    return;
  }
  await writeChanges(changes, workingDirectory());
  report(result, options);
  const saysWhatIsHeldBack = options.format === "text" || options.format === "json";
  if (options.fix && !saysWhatIsHeldBack) printNotes(heldBackLines(result, workingDirectory()));
  if (fails(result, failOn)) process.exitCode = 1;
}

function fails({ findings, boundary }: CheckResult, failOn: Options["failOn"]): boolean {
  if (failOn === "never") return false;
  if (failOn === "unchecked" && unacceptedIn(boundary.account).length > 0) return true;
  const least = SEVERITY_RANK[failOn === "error" ? "error" : "warning"];
  return findings.some(({ severity }) => SEVERITY_RANK[severity] >= least);
}

/** Beside output that a program reads. */
function printNotes(notes: readonly string[]): void {
  for (const note of notes) process.stderr.write(`structlens: ${printable(note)}\n`);
}

function report(result: CheckResult, options: Options): void {
  // A code host knows files by their paths in the repository, wherever the job runs.
  const root = repositoryOf(workingDirectory(), diskFileSystem) ?? workingDirectory();
  // A job that fails must show why. In any other, the counts of the last line are enough.
  const notes = options.failOn === "unchecked" ? uncheckedNotes(result.boundary.account) : [];
  if (options.format === "sarif") printLines([JSON.stringify(sarifLog(result, root, notes))]);
  else if (options.format === "github") printLines(githubLines(result, root, notes));
  else if (options.format === "msvc") printLines(msvcLines(result, notes));
  else
    print(
      options,
      (cwd) => checkJson(result, cwd),
      (style) => checkText(result, style),
    );
}

/** Writes a baseline or a lock. */
export async function store(result: StoredResult, noun: string, options: Options): Promise<void> {
  await writeText(result.path, result.text);
  print(
    options,
    (cwd) => storedReport(result, cwd),
    (style) => [
      ...problemLines(result, style),
      `Wrote ${countOf(result.count, noun)} to ${printable(displayPath(result.path, style.cwd))}. ${coverageSentence(result)}`,
    ],
  );
}
