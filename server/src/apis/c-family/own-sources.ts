import type { Source } from "../../model/source";
import type { Workspace } from "../../workspace/workspace";

/** A file and those that only it includes, at any remove. Their code is as much its own as if it stood there. */
export function ownSourcesOf(main: Source, { graph }: Workspace): Source[] {
  const own = new Set([main]);
  for (const source of graph.reachedFrom(main))
    if (graph.includersOf(source).every((each) => own.has(each))) own.add(source);
  return [...own];
}
