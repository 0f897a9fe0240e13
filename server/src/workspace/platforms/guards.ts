import { ifCertain } from "../../model/certainty";
import { spanKey } from "../../model/source";
import type { Token } from "../../model/token";
import type { View } from "../view";

const SCALAR_WORD =
  /^(sizeof|_Alignof|alignof|__alignof(__)?|and|or|not|std|const|void|bool|_Bool|char|short|int|long|signed|unsigned|float|double|__int128|(wchar|wint|char(16|32)|s?size|ptrdiff|max_align|time|clock|off|u?int(\d+|ptr|max|_fast\d+|_least\d+))_t|cl_(u?(char|short|int|long)|float|double))$/;

/**
 * Whether an assertion speaks of nothing but the platform's own scalars, as `sizeof(long) == 8` does. Such a one says
 * which platforms are supported, as an `#error` would.
 */
export function statesPlatform(condition: readonly Token[]): boolean {
  return condition.every(({ kind, text }) => kind !== "word" || SCALAR_WORD.test(text));
}

/** Found from text alone: a file without a match holds no such assertion but through a macro. */
export const MAY_STATE_PLATFORM =
  /[sS]tatic_assert[\s(]*(sizeof|_Alignof|alignof)\s*\(\s*(void|long|int|unsigned|char|double|std::|\w+_t|cl_)/;

/** The assertions at file scope by which a view's code refuses its target. */
export function failedGuardsIn(view: View): string[] {
  const isGuard = (tokens: readonly Token[]): boolean => statesPlatform(tokens.slice(1));
  return view
    .assertions(
      () => false,
      ({ item }) => isGuard(item.tokens),
    )
    .filter(({ assertion, scope }) => ifCertain(() => view.semantics.evaluate(assertion.condition, scope).value) === 0n)
    .map(({ assertion }) => spanKey(assertion.start.span));
}
