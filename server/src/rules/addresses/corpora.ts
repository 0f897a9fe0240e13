import { dataModelOf } from "../../flow/data-model";
import type { Boundary, Sides } from "../../link/boundary";
import { cached, groupBy, unique, uniqueBy } from "../../model/collections";
import { buildableViews } from "../../workspace/buildable";
import type { Workspace } from "../../workspace/workspace";
import { Corpus } from "./corpus";
import { castTraitsOf } from "./suspects";

export interface Subject {
  readonly workspace: Workspace;
  readonly sides: Sides;
  readonly boundary: Boundary;
}

const known = new WeakMap<Boundary, readonly Corpus[]>();

/** One for each device. A CUDA file's host functions are in its device pass too. */
export function deviceCorpora({ boundary }: Subject): readonly Corpus[] {
  return cached(known, boundary, () =>
    Array.from(
      groupBy(unique(boundary.builds.map(({ view }) => view)), ({ target }) => target).values(),
      (views) => new Corpus(views),
    ),
  );
}

/** One for each kind of host, of the files that fill a device's memory. Other code is the compiler's to warn of. */
export function hostCorpora({ workspace, sides }: Subject): Corpus[] {
  const movesData =
    /\b(clCreateBuffer|clEnqueue(Write|Read|Map)Buffer|clSVMAlloc|cl::Buffer|(cu|cuda|hip)(Memcpy|MemAlloc|Malloc)\w*)\s*[(\w]/;
  const sources = workspace.sources.filter(
    (source) =>
      workspace.hasRole(source, "host") &&
      !workspace.isHeader(source) &&
      !workspace.dialectOf(source) &&
      movesData.test(source.text),
  );
  const views = sources
    .filter((source) => castTraitsOf(source).casts || castTraitsOf(source).packedMembers.length > 0)
    .flatMap((source) => uniqueBy(buildableViews(workspace, source, sides.hosts), ({ target }) => dataModelOf(target)));
  return Array.from(groupBy(views, ({ target }) => target).values(), (own) => new Corpus(own, true));
}
