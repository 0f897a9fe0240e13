import { groupBy, unique } from "../model/collections";
import type { Source, Span } from "../model/source";
import type { Target } from "../targets/target";
import { compilableViews } from "../workspace/buildable";
import { defaultTargetsOf, isCompiledFor } from "../workspace/default-views";
import { csharpInspectors } from "../workspace/dotnet/inspector";
import { isCSharp } from "../workspace/dotnet/sources";
import { hasEntryAt } from "../workspace/entry-places";
import type { Inspector } from "../workspace/inspector";
import { nearness } from "../workspace/paths";
import type { View } from "../workspace/view";
import { ViewInspector } from "../workspace/view-inspector";
import { buildsReading, type KnownBuild } from "./known-builds";
import type { Project } from "./project";

/** How many of a header's includers are tried for one that reads the stretch in question. */
const READERS_TRIED = 4;
const READERS_SURVEYED = 12;

/** The view, or one like it, if it has a declaration in the stretch. */
type Reads = (view: View | undefined) => View[];

/**
 * A stretch of a file on each target that reads it, in the views that `check` uses. `throughEveryReader` gives a header
 * once for each of its nearest includers.
 */
export function inspectorsFor(
  source: Source,
  stretch: Span,
  project: Project,
  throughEveryReader: boolean,
): Inspector[] {
  const { workspace, namedTargets } = project;
  if (isCSharp(workspace, source.file.path)) return csharpInspectors(workspace, source.file, namedTargets);
  const choice = new ViewChoice(source, project, throughEveryReader);
  const reads: Reads = (view) => (view && hasEntryAt(view, stretch) ? [view] : []);
  let views = choice.viewsThat(reads);
  // Prototypes shape no layout, so they are read only when the cursor is in one.
  if (views.length === 0 && stretch.length === 0 && looksLikePrototype(stretch))
    views = choice.viewsThat((view) => reads(view && workspace.view({ ...view.recipe, prototypes: true })));
  return views.map((view) => new ViewInspector(view, workspace));
}

function looksLikePrototype({ file, offset }: Span): boolean {
  return /^\w[^;{}#]*\)\s*;/.test(file.text.slice(offset, offset + 1000));
}

class ViewChoice {
  private readonly readers: readonly Source[];

  constructor(
    private readonly source: Source,
    private readonly project: Project,
    private readonly takesAll: boolean,
  ) {
    this.readers = project.readersOf(source);
  }

  viewsThat(reads: Reads): View[] {
    const { workspace, sides } = this.project;
    const hostReaders = this.readers.filter((reader) => workspace.languageOf(reader) !== "opencl");
    const hosts = this.first(hostReaders, (reader) => compilableViews(workspace, reader, sides.hosts).flatMap(reads));
    const built = groupBy(buildsReading(this.source.file.path, this.project), ({ target }) => target);
    const usual = (): Target[] => this.readers.flatMap((reader) => defaultTargetsOf(workspace, reader));
    const targets = unique([...built.keys(), ...(sides.devicesAreDefaults ? usual() : sides.devices)]);
    const devices = targets
      .filter(({ side }) => side === "device")
      .flatMap((target) => {
        const builds = built.get(target);
        if (builds) return this.asBuilt(builds, reads);
        const readers = this.readers.filter((reader) => isCompiledFor(workspace, reader, target));
        return this.first(readers, (reader) => reads(workspace.deviceView(reader, target)));
      });
    return [...hosts, ...devices];
  }

  /** With the options that the last analysis found the hosts to pass. */
  private asBuilt(builds: readonly KnownBuild[], reads: Reads): View[] {
    const { path } = this.source.file;
    const near = (build: KnownBuild): number => nearness(path, build.path) + Number(build.path === path);
    const isOwnString = (build: KnownBuild): boolean => build.path === path && build.isString;
    const viewsOf = (build: KnownBuild): View[] => {
      const recipe = build.recipeNow();
      return reads(recipe && this.project.workspace.view(recipe));
    };
    const ranked = builds.filter((build) => !isOwnString(build)).map((build) => ({ build, rank: near(build) }));
    const files = ranked.sort((a, b) => b.rank - a.rank).map(({ build }) => build);
    // Each string of a host is a program of its own, so all of those are wanted.
    return [...this.first(files, viewsOf), ...builds.filter(isOwnString).flatMap(viewsOf)];
  }

  private first<Item>(candidates: readonly Item[], viewsOf: (candidate: Item) => View[]): View[] {
    if (this.takesAll) return candidates.slice(0, READERS_SURVEYED).flatMap(viewsOf);
    for (const candidate of candidates.slice(0, READERS_TRIED)) {
      const views = viewsOf(candidate);
      if (views.length > 0) return views;
    }
    return [];
  }
}
