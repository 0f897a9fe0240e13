import { type Group, uniqueBy } from "../model/collections";
import type { Source, SourceFile } from "../model/source";
import type { FileProblem } from "./files";
import { skippedIn } from "./skipped";
import { falseJoinsIn } from "./source-text";
import type { Workspace } from "./workspace";

const FALSE_JOIN =
  "a comment is not UTF-8, and ends in the byte of a backslash. That was taken for half of a character in Shift-JIS, " +
  "GBK or Big5, but a compiler that is not told the encoding drops the next line";

/** All that has not been read in full so far, given a workspace in each of its variants. */
export function problemsIn(variants: Group<Workspace>): FileProblem[] {
  const [workspace] = variants;
  const { flags, files, allSources } = workspace;
  const inText = allSources.flatMap((source) => faultsIn(source, workspace));
  const views = variants.flatMap(({ viewsRead }) => viewsRead);
  const skipped = views
    .flatMap(skippedIn)
    .filter(({ span }) => !span.file.builtIn)
    .map(({ span, reason, isMinor }) => problemAt(span.file, span.offset, reason, isMinor));
  const all = [...(flags.project.commands?.problems ?? []), ...files.problems, ...inText, ...skipped];
  return uniqueBy(all, ({ file, reason }) => `${file}\n${reason}`);
}

/** A reason may start with the line that it is about. */
export function partsOf({ reason }: FileProblem): { line: number | undefined; cause: string } {
  const [, line, cause = reason] = /^line (\d+): (.*)$/s.exec(reason) ?? [];
  return { line: line === undefined ? undefined : Number(line), cause };
}

/** These are looked for in every source, since they can hide the very words that would have it read. */
function faultsIn(source: Source, workspace: Workspace): FileProblem[] {
  const { family } = workspace.languageOf(source);
  const falseJoins = family.isPreprocessed ? falseJoinsIn(source) : [];
  const unclosed = family.unclosedCommentIn(source);
  return [
    ...falseJoins.map((offset) => problemAt(source.file, offset, FALSE_JOIN, true)),
    ...(unclosed === undefined ? [] : [problemAt(source.file, unclosed, "a comment is never closed")]),
  ];
}

function problemAt(file: SourceFile, offset: number, cause: string, isMinor = false): FileProblem {
  return { file: file.path, reason: `line ${file.positionAt(offset).line}: ${cause}`, isMinor };
}
