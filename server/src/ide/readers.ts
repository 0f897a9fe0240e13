import { cached } from "../model/collections";
import type { Source } from "../model/source";
import { outlineOf } from "../preprocessor/outline";
import type { Files } from "../workspace/files";
import { basename } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";

/** The files through which each header is read. Finding them takes every file's includes, which few edits change. */
export class Readers {
  private readonly paths = new Map<string, readonly string[]>();

  of(source: Source, workspace: Workspace): Source[] {
    if (!workspace.isHeader(source)) return [source];
    const paths = cached(this.paths, source.file.path, () => workspace.readersOf(source).map(({ file }) => file.path));
    return paths.flatMap((path) => workspace.files.source(path) ?? []);
  }

  /** `edited` is given where that file's text is all that has changed. */
  follow(before: Files, now: Files, edited: string | undefined): void {
    if (this.paths.size > 0 && (edited === undefined || !includesAlike(edited, before, now))) this.paths.clear();
  }
}

function includesAlike(path: string, before: Files, now: Files): boolean {
  const [earlier, later] = [before.source(path), now.source(path)];
  // An include that could mean several files is followed only while their texts are equal.
  if (!earlier || !later || now.withName(basename(path)).length > 1) return false;
  return includesOf(earlier) === includesOf(later);
}

function includesOf(source: Source): string {
  const includes = outlineOf(source).directives.filter(({ name }) => name === "include");
  return includes.map(({ operandText }) => operandText).join("\n");
}
