import { type Assumption, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { type Type, withoutAliases } from "../../model/types";
import { INDEX_KEYS } from "../../model/unit";
import { scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";

export interface DeviceSymbol {
  readonly name: string;
  readonly type: Type;
  readonly isArray: boolean;
  readonly assumed: readonly Assumption[];
}

const NAMES_A_SYMBOL = /(?:Symbol|SYMBOL|GetGlobal)\w*\s*\(([^;]{0,400})/g;

const wordsBySource = new WeakMap<Source, ReadonlySet<string>>();

/** The words in calls such as `cudaMemcpyToSymbol(...)`. */
function symbolWordsIn(source: Source): ReadonlySet<string> {
  return cached(wordsBySource, source, () => {
    const calls = /Symbol|SYMBOL|GetGlobal/.test(source.text)
      ? [...scanText(source).code.matchAll(NAMES_A_SYMBOL)]
      : [];
    return new Set(calls.flatMap(([, args = ""]) => args.split(/\W+/)));
  });
}

/** The device's variables that the host fills or reads. One that only kernels touch need not agree with the host pass. */
export function symbolsOf(view: View): DeviceSymbol[] {
  const { unit, semantics } = view;
  return unit.entriesNamed(INDEX_KEYS.deviceVariable).flatMap((entry) => {
    const { tokens, declaration } = entry.item;
    if (declaration.kind !== "declarators" || declaration.isTypedef) return [];
    const has = (word: string): boolean => tokens.some(({ text }) => text === word);
    const scope = view.scopeOf(entry);
    return declaration.declarators.flatMap((declarator) => {
      const name = declarator.name?.text ?? "";
      const isShared =
        has("__managed__") ||
        (has("__constant__") && !declarator.initialiser) ||
        unit.sources.some((source) => symbolWordsIn(source).has(name));
      // An array's length does not matter here, and may not be known.
      let syntax = declarator.type;
      while (syntax.kind === "array") syntax = syntax.of;
      const { value: type, assumed } = semantics.track(() => (isShared ? semantics.typeOf(syntax, scope) : undefined));
      if (!type || type instanceof Unresolved) return [];
      return [
        {
          name: scope.prefix + name,
          type,
          assumed,
          isArray: syntax !== declarator.type || withoutAliases(type).kind === "array",
        },
      ];
    });
  });
}
