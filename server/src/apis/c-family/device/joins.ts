import { Unresolved } from "../../../model/certainty";
import { cached, groupBy, unique } from "../../../model/collections";
import type { Source } from "../../../model/source";
import { elementOf } from "../../../model/types";
import { dirname, stemOf } from "../../../workspace/paths";
import { definedNamesIn } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import { traitsOf } from "../host/host-file";
import { interfaceOf } from "./crossings";

/** A program that is joined at run time uses names that it never includes. This finds the source that has them. */
export class Joins {
  private byFolder: Map<string, Source[]> | undefined;
  private readonly neighbours = new Map<string, readonly Source[]>();

  constructor(private readonly workspace: Workspace) {}

  /** `companions` are the other sources that the host hands to the compiler. */
  provider(view: View, companions: readonly Source[]): Source | undefined {
    const { path } = view.recipe.main.file;
    for (const name of missingNames(view)) {
      const near = this.definersIn(dirname(path), name);
      const tiers = [
        companions.filter((source) => defines(source, name)),
        near.filter((source) => stemOf(source.file.path) === stemOf(path) && this.workspace.isHeader(source)),
        near.filter((source) => this.workspace.languageOf(source).id === "opencl" && !traitsOf(source).holdsKernelText),
      ];
      for (const tier of tiers) {
        const [only, ...others] = tier.filter((source) => !view.unit.sources.includes(source));
        if (only && others.length === 0) return only;
      }
    }
    return undefined;
  }

  private definersIn(folder: string, name: string): readonly Source[] {
    this.byFolder ??= groupBy(this.workspace.sources, ({ file }) => dirname(file.path));
    const sources = this.byFolder.get(folder) ?? [];
    return cached(this.neighbours, `${folder} ${name}`, () => sources.filter((source) => defines(source, name)));
  }
}

function defines(source: Source, name: string): boolean {
  const { macros, types } = definedNamesIn(source);
  return macros.has(name) || types.has(name);
}

function missingNames(view: View): string[] {
  const { kernels, parameters, crossings } = interfaceOf(view);
  const failures = [
    ...parameters.map(({ type }) => elementOf(type)).map((type) => (type.kind === "unknown" ? type.why : undefined)),
    ...crossings.map(({ named }) => view.layoutOf(named)),
  ];
  const names = failures.map((failure) => (failure instanceof Unresolved ? failure.missingName : undefined));
  // With no kernel in sight, the word in front of `void` may be the macro that makes one.
  for (const { entry } of kernels.length > 0 ? [] : view.unit.functions()) {
    const [first, second] = entry.item.tokens;
    if (second?.text === "void" && /KERNEL/i.test(first?.text ?? "")) names.push(first?.text);
  }
  return unique(names).filter((name) => name !== undefined);
}
