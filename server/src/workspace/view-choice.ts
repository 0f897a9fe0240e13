import { groupBy, unique } from "../model/collections";
import type { Span } from "../model/source";
import { compilableViews } from "./buildable";
import { hasEntryAt } from "./entry-places";
import type { Inspector } from "./inspector";
import type { InspectRequest, KnownBuild } from "./languages/language";
import { nearness } from "./paths";
import type { View } from "./view";
import { ViewInspector } from "./view-inspector";
import type { Workspace } from "./workspace";

/** How many of a header's includers are tried for one that reads the stretch in question. */
const READERS_TRIED = 4;
const READERS_SURVEYED = 12;

/** The view, or one like it, if it has a declaration in the stretch. */
type Reads = (view: View | undefined) => View[];

/** A stretch of a file on each target that reads it, in the views that `check` uses. */
export function inspectViews(request: InspectRequest, workspace: Workspace): Inspector[] {
  const { stretch } = request;
  const choice = new ViewChoice(request, workspace);
  const reads: Reads = (view) => (view && hasEntryAt(view, stretch) ? [view] : []);
  let views = choice.viewsThat(reads);
  // Prototypes shape no layout, so they are read only when the cursor is in one.
  if (views.length === 0 && stretch.length === 0 && looksLikePrototype(stretch))
    views = choice.viewsThat((view) => reads(view && workspace.view({ ...view.compileOptions, prototypes: true })));
  return views.map((view) => new ViewInspector(view, workspace));
}

function looksLikePrototype({ file, offset }: Span): boolean {
  return /^\w[^;{}#]*\)\s*;/.test(file.text.slice(offset, offset + 1000));
}

class ViewChoice {
  constructor(
    private readonly request: InspectRequest,
    private readonly workspace: Workspace,
  ) {}

  viewsThat(reads: Reads): View[] {
    const { workspace, request } = this;
    const hostReaders = request.readers.filter((reader) => workspace.hasRole(reader, "host"));
    const hosts = this.first(hostReaders, (reader) => compilableViews(workspace, reader, request.hosts).flatMap(reads));
    const built = groupBy(request.builds, ({ target }) => target);
    const chosen = request.devices ?? request.readers.flatMap((reader) => workspace.languageOf(reader).defaultTargets);
    const devices = unique([...built.keys(), ...chosen])
      .filter(({ side }) => side === "device")
      .flatMap((target) => {
        const builds = built.get(target);
        if (builds) return this.asBuilt(builds, reads);
        const readers = request.readers.filter((reader) => workspace.languageOf(reader).isCompiledFor(target));
        return this.first(readers, (reader) => reads(workspace.deviceView(reader, target)));
      });
    return [...hosts, ...devices];
  }

  /** With the options that the last analysis found the hosts to pass. */
  private asBuilt(builds: readonly KnownBuild[], reads: Reads): View[] {
    const { path } = this.request.source.file;
    const isOwnString = (build: KnownBuild): boolean => build.path === path && build.isString;
    const viewsOf = (build: KnownBuild): View[] => {
      const compileOptions = build.optionsNow();
      return reads(compileOptions && this.workspace.view(compileOptions));
    };
    const others = builds.filter((build) => !isOwnString(build));
    const files = [
      ...others.filter((build) => build.path === path),
      ...others.filter((build) => build.path !== path).sort((a, b) => nearness(path, b.path) - nearness(path, a.path)),
    ];
    // Each string of a host is a program of its own, so all of those are wanted.
    return [...this.first(files, viewsOf), ...builds.filter(isOwnString).flatMap(viewsOf)];
  }

  private first<Item>(candidates: readonly Item[], viewsOf: (candidate: Item) => View[]): View[] {
    if (this.request.throughEveryReader) return candidates.slice(0, READERS_SURVEYED).flatMap(viewsOf);
    for (const candidate of candidates.slice(0, READERS_TRIED)) {
      const views = viewsOf(candidate);
      if (views.length > 0) return views;
    }
    return [];
  }
}
