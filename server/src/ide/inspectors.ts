import { groupBy } from "../model/collections";
import type { Source, Span } from "../model/source";
import { buildableViews } from "../workspace/buildable";
import { csharpInspectors } from "../workspace/dotnet/inspector";
import { isCSharp } from "../workspace/dotnet/sources";
import { entriesAt } from "../workspace/entry-places";
import type { Inspector } from "../workspace/inspector";
import { nearness } from "../workspace/paths";
import type { View } from "../workspace/view";
import { ViewInspector } from "../workspace/view-inspector";
import { PairIndex } from "./pair-index";
import type { Project } from "./project";

/** How many of a header's includers are tried for one that reads the stretch in question. */
const READERS_TRIED = 4;

/** A stretch of a file on each target that reads it, in the views that `check` uses. */
export function inspectorsFor(source: Source, stretch: Span, project: Project): Inspector[] {
  const { workspace, namedTargets } = project;
  if (isCSharp(workspace, source.file.path)) return csharpInspectors(workspace, source.file, namedTargets);
  const viewsThat = (reads: Reads): View[] => [
    ...hostViews(source, project, reads),
    ...deviceViews(source, stretch, project, reads),
  ];
  const reads: Reads = (view) => (view && entriesAt(view, stretch).length > 0 ? [view] : []);
  let views = viewsThat(reads);
  // Prototypes shape no layout, so they are read only when the cursor is in one.
  if (views.length === 0 && stretch.length === 0 && looksLikePrototype(stretch))
    views = viewsThat((view) => reads(view && workspace.view({ ...view.recipe, prototypes: true })));
  return views.map((view) => new ViewInspector(view));
}

/** The view, or one like it, if it has a declaration in the stretch. */
type Reads = (view: View | undefined) => View[];

function looksLikePrototype({ file, offset }: Span): boolean {
  return /^\w[^;{}#]*\)\s*;/.test(file.text.slice(offset, offset + 1000));
}

function hostViews(source: Source, { workspace, sides }: Project, reads: Reads): View[] {
  const readers = workspace.readersOf(source).filter((reader) => workspace.languageOf(reader) !== "opencl");
  for (const reader of readers.slice(0, READERS_TRIED)) {
    const views = buildableViews(workspace, reader, sides.hosts).flatMap(reads);
    if (views.length > 0) return views;
  }
  return [];
}

/** With the options that the last analysis found the hosts to pass. */
function deviceViews(source: Source, { file }: Span, project: Project, reads: Reads): View[] {
  const { workspace, sides, analysis } = project;
  const near = ({ recipe }: View): number =>
    nearness(file.path, recipe.main.file.path) + Number(recipe.main.file.path === file.path);
  const built = PairIndex.of(analysis?.boundary)
    .buildsReading(file.path)
    .map(({ view }) => view)
    .sort((a, b) => near(b) - near(a));
  if (built.length === 0) {
    const [main] = workspace.readersOf(source).filter((reader) => workspace.languageOf(reader) === "opencl");
    const targets = main ? sides.devices.filter(({ system }) => system === "opencl") : [];
    return targets
      .flatMap((target) => workspace.view({ main: main as Source, language: "opencl", target }) ?? [])
      .flatMap(reads);
  }
  return Array.from(groupBy(built, ({ target }) => target).values()).flatMap((views) => {
    // Each string of a host is a program of its own, so all of those are wanted.
    const isString = ({ recipe: { main } }: View): boolean => main.file === file && main !== source;
    const strings = views.filter(isString).flatMap((view) => current(view, project) ?? []);
    for (const view of views.filter((each) => !isString(each)).slice(0, READERS_TRIED)) {
      const found = reads(current(view, project));
      if (found.length > 0) return [...found, ...strings.flatMap(reads)];
    }
    return strings.flatMap(reads);
  });
}

/** The same recipe over the files as they are now. A kernel in a string is lost once its host has changed. */
function current({ recipe }: View, { workspace, analysis }: Project): View | undefined {
  const sourceNow = (source: Source): Source | undefined => {
    const now = workspace.files.source(source.file.path);
    if (analysis?.workspace.files.source(source.file.path) === source) return now;
    return now?.file === source.file ? source : undefined;
  };
  const main = sourceNow(recipe.main);
  return main && workspace.view({ ...recipe, main, prefix: recipe.prefix?.flatMap((each) => sourceNow(each) ?? []) });
}
