import { readQualifiedName } from "../../expressions/names";
import { blockText } from "../../languages/c-family/translation-unit";
import { ifCertain } from "../../model/certainty";
import { spanKey } from "../../model/source";
import type { Token } from "../../model/token";
import { withoutAliases } from "../../model/types";
import type { Entry, FunctionDefinition } from "../../model/unit";
import type { Scope } from "../../semantics/scopes";
import type { View } from "../view";
import { holdInEveryBuild } from "./platform-macros";

const SCALAR_WORD =
  /^(sizeof|_Alignof|alignof|__alignof(__)?|and|or|not|std|const|struct|void|bool|_Bool|char|short|int|long|signed|unsigned|float|double|__int128|(wchar|wint|char(16|32)|s?size|ptrdiff|max_align|time|clock|off|u?int(\d+|ptr|max|_fast\d+|_least\d+))_t|cl_(u?(char|short|int|long)|float|double))$/;

/**
 * Whether an assertion speaks of nothing but scalars, as `sizeof(long) == 8` does. Such a one says which platforms are
 * supported, as an `#error` would.
 */
export function statesPlatform(condition: readonly Token[], scope: Scope, { semantics }: View): boolean {
  const isScalar = (at: number): boolean => {
    const name = readQualifiedName(condition, at)?.name;
    const type = name && ifCertain(() => withoutAliases(semantics.typeOf({ kind: "name", name }, scope)));
    return type?.kind === "integer" || type?.kind === "float" || type?.kind === "pointer";
  };
  const isPointee = (at: number): boolean => condition[at + 1]?.text === "*" && condition[at + 2]?.text === ")";
  return condition.every(
    ({ kind, text }, at) => kind !== "word" || SCALAR_WORD.test(text) || isPointee(at) || isScalar(at),
  );
}

/** Found from text alone, so that no other assertion is worked out for this. */
export const MAY_STATE_PLATFORM =
  /[sS]tatic_assert\s*\([^;"]{0,200}?(sizeof|_Alignof|alignof)\s*\(\s*(void|long|int|unsigned|char|double|std::|cl_|\w*(size|ptr|diff|char|time|off)_t\b)/;

/** The assertions by which a view's code refuses its target. */
export function failedGuardsIn(view: View): string[] {
  const mayHold = (definition: FunctionDefinition): boolean => MAY_STATE_PLATFORM.test(blockText(definition.block));
  const isWanted = (entry: Entry): boolean =>
    view.unit.functionOf(entry) !== undefined || /^(_S|s)tatic_assert$/.test(entry.item.tokens[0]?.text ?? "");
  return view
    .assertions(mayHold, isWanted)
    .filter(({ assertion: { condition }, scope }) => {
      if (!statesPlatform(condition, scope, view)) return false;
      const { value, assumed } = view.semantics.track(() => view.semantics.evaluate(condition, scope).value);
      return value === 0n && holdInEveryBuild([...assumed, ...scope.assumed]);
    })
    .map(({ assertion }) => spanKey(assertion.start.span));
}
