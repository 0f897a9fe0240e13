import type { Source } from "../../model/source";
import { wordsIn } from "../text-scan";
import type { Workspace } from "../workspace";
import { type DeclaredFunction, partsOfName } from "./functions";

/** What the configuration adds to the evidence that ties a host's file to a device's program. */

/** The kernels and the files that a host is said to use. They count as if its own strings named them. */
export function declaredNamesIn(source: Source, workspace: Workspace): string[] {
  const kernels = declaredFunctionsIn(source, workspace).flatMap(({ makesKernel }) =>
    typeof makesKernel?.name === "string" ? makesKernel.name : [],
  );
  return [...filesLoadedBy(source, workspace), ...kernels];
}

export function filesLoadedBy({ file }: Source, workspace: Workspace): string[] {
  const { configuration } = workspace.flags.project;
  return Object.entries(configuration.written.loads ?? {}).flatMap(([pattern, paths]) =>
    configuration.matches([pattern], file.path) ? paths.map((path) => configuration.resolve(path)) : [],
  );
}

/** A file that uses a declared function deals with kernels, though it may name nothing of an API's own. */
export function usesDeclaredFunction(source: Source, workspace: Workspace): boolean {
  return declaredFunctionsIn(source, workspace).length > 0;
}

function declaredFunctionsIn(source: Source, workspace: Workspace): DeclaredFunction[] {
  const { functions = [] } = workspace.flags.project.configuration.written;
  return functions.filter((each) => {
    const { word } = partsOfName(each);
    return source.text.includes(word) && wordsIn(source).has(word);
  });
}
