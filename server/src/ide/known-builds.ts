import type { Source } from "../model/source";
import { findTarget } from "../targets/registry";
import type { Target } from "../targets/target";
import type { Files } from "../workspace/files";
import type { KnownBuild } from "../workspace/languages/language";
import type { Recipe } from "../workspace/view";
import type { BuildNote } from "./digest";
import { PairIndex } from "./pair-index";
import type { Project } from "./project";

/** The programs that read a file, or a string in it. */
export function buildsReading(path: string, project: Project): KnownBuild[] {
  const { analysis, boundary, workspace } = project;
  if (!analysis) return (project.digest?.builds.get(path) ?? []).map((note) => fromNote(note, workspace.files));
  const builds = PairIndex.of(boundary).buildsReading(path);
  return builds.map(({ view }) => fromRecipe(view.recipe, analysis.workspace.files, workspace.files));
}

function fromNote(note: BuildNote, files: Files): KnownBuild {
  const target = findTarget(note.target) as Target;
  const recipeNow = (): Recipe | undefined => {
    const main = files.source(note.main);
    return main && { ...note, main, target, prefix: note.prefix?.flatMap((each) => files.source(each) ?? []) };
  };
  return { target, path: note.main, isString: false, recipeNow };
}

function fromRecipe(recipe: Recipe, before: Files, files: Files): KnownBuild {
  const wasFile = (source: Source): boolean => before.source(source.file.path) === source;
  // A kernel in a string is lost once its host has changed.
  const sourceNow = (source: Source): Source | undefined => {
    const now = files.source(source.file.path);
    if (wasFile(source)) return now;
    return now?.file === source.file ? source : undefined;
  };
  const recipeNow = (): Recipe | undefined => {
    const main = sourceNow(recipe.main);
    return main && { ...recipe, main, prefix: recipe.prefix?.flatMap((each) => sourceNow(each) ?? []) };
  };
  return { target: recipe.target, path: recipe.main.file.path, isString: !wasFile(recipe.main), recipeNow };
}
