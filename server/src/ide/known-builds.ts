import type { Source } from "../model/source";
import { findTarget } from "../targets/registry";
import type { Target } from "../targets/target";
import type { Files } from "../workspace/files";
import type { KnownBuild } from "../workspace/languages/language";
import type { CompileOptions } from "../workspace/view";
import type { BuildNote } from "./digest";
import { PairIndex } from "./pair-index";
import type { Project } from "./project";

/** The programs that read a file, or a string in it. */
export function buildsReading(path: string, project: Project): KnownBuild[] {
  const { analysis, boundary, workspace } = project;
  if (!analysis) return (project.digest?.builds.get(path) ?? []).map((note) => fromNote(note, workspace.files));
  const builds = PairIndex.of(boundary).buildsReading(path);
  return builds.map(({ view }) => fromOptions(view.compileOptions, analysis.workspace.files, workspace.files));
}

function fromNote(note: BuildNote, files: Files): KnownBuild {
  const target = findTarget(note.target) as Target;
  const optionsNow = (): CompileOptions | undefined => {
    const main = files.source(note.main);
    return main && { ...note, main, target, prefix: note.prefix?.flatMap((each) => files.source(each) ?? []) };
  };
  return { target, path: note.main, isString: false, optionsNow };
}

function fromOptions(compileOptions: CompileOptions, before: Files, files: Files): KnownBuild {
  const wasFile = (source: Source): boolean => before.source(source.file.path) === source;
  // A kernel in a string is lost once its host has changed.
  const sourceNow = (source: Source): Source | undefined => {
    const now = files.source(source.file.path);
    if (wasFile(source)) return now;
    return now?.file === source.file ? source : undefined;
  };
  const optionsNow = (): CompileOptions | undefined => {
    const main = sourceNow(compileOptions.main);
    return main && { ...compileOptions, main, prefix: compileOptions.prefix?.flatMap((each) => sourceNow(each) ?? []) };
  };
  return {
    target: compileOptions.target,
    path: compileOptions.main.file.path,
    isString: !wasFile(compileOptions.main),
    optionsNow,
  };
}
