import { cached, unique } from "../../../model/collections";
import type { Source } from "../../../model/source";
import { outlineOf } from "../../../preprocessor/outline";
import { scanText, wordPattern } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import type { Link } from "./links";

/** A name that begins with an underscore is a compiler's or a system's. */
const SIMPLE_TEST = /^(?:defined\s*\(?\s*)?([A-Za-z]\w*)\s*\)?\s*(?:\/[/*].*)?$/;

/** The macros that the project's build or its user may define, and without which some calls that set arguments were left out. */
export function switchesHidingCalls({ linker, facts }: Link, workspace: Workspace): string[] {
  const setters = [...linker.model.bindingWords, ...linker.setterNames];
  const places = linker.bindings.flatMap((binding) => binding.places);
  const macros = facts.unitsRead.flatMap(({ path, view }) => {
    const source = view.compileOptions.main;
    const offsets = unique(places.filter((place) => place.path === path).map(({ offset }) => offset));
    const { directives } = outlineOf(source);
    let setter: RegExp | undefined;
    return directives.flatMap(({ name, operandText, start, branchEnd }) => {
      const macro = name === "if" || name === "ifdef" ? SIMPLE_TEST.exec(operandText)?.[1] : undefined;
      if (!macro || workspace.settles(macro, view)) return [];
      if (!workspace.isSetByBuild(macro, view) && !isOffered(macro, view)) return [];
      const end = directives[branchEnd ?? -1]?.start ?? start;
      const { offset, length } = source.spanAt(start, end - start);
      if (offsets.some((each) => offset <= each && each < offset + length)) return [];
      setter ??= patternOfCalls(setters, view);
      return setter.test(scanText(source).code.slice(start, end)) ? macro : [];
    });
  });
  return unique(macros).sort();
}

const offers = new WeakMap<View, ReadonlySet<string>>();

/** A header of settings offers a switch by a definition that is commented out. */
function isOffered(macro: string, view: View): boolean {
  const offeredIn = ({ text }: Source): string[] =>
    Array.from(text.matchAll(/^[ \t]*\/[/*][ \t]*#[ \t]*define[ \t]+(\w+)/gm), ([, name = ""]) => name);
  return cached(offers, view, () => new Set(view.unit.sources.flatMap(offeredIn))).has(macro);
}

/** Matches some functions' names, and those of a unit's macros that lead to them. */
function patternOfCalls(names: readonly string[], { unit }: View): RegExp {
  const sources = unit.sources.filter(({ file }) => !file.builtIn);
  const defines = sources.flatMap((source) => outlineOf(source).directives.filter(({ name }) => name === "define"));
  const words = new Set(names);
  for (const word of words) {
    const pattern = new RegExp(wordPattern(word));
    for (const { operands, operandText } of defines)
      if (pattern.test(operandText)) words.add(operands[0]?.text ?? word);
  }
  return new RegExp(wordPattern(...words));
}
