import { unique } from "../../../model/collections";
import type { SourceFile } from "../../../model/source";
import type { System } from "../../../targets/target";
import type { Solution } from "../../../workspace/dotnet/solution";
import { isNarrower, systemsOfSymbol } from "../../../workspace/dotnet/systems";

export function hasConditionals({ text }: SourceFile): boolean {
  return /^\s*#\s*if\b/m.test(text);
}

/**
 * The builds in which a system may call the imports of some files: the usual one, one with the system's own symbols
 * defined where no project file shows them, and one for the oldest target frameworks.
 */
export function buildsFor(system: System, usual: Solution, files: readonly SourceFile[]): Solution[] {
  const conditional = files.filter(hasConditionals);
  if (conditional.length === 0) return [usual];
  const symbols = conditional
    .flatMap((file) => usual.assemblyOf(file).compilation.outline(file).conditionals)
    .flatMap(({ assumed }) => assumed)
    .filter(({ macro, value }) => value === undefined && !isNarrower(macro))
    .flatMap(({ macro }) => (systemsOfSymbol(macro).includes(system) ? macro : []));
  return unique([usual, usual.flipping(unique(symbols)), usual.oldest ?? usual]);
}
