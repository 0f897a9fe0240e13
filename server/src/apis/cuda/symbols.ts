import { routinesIn } from "../../flow/routines";
import { type Assumption, Unresolved } from "../../model/certainty";
import { type Type, withoutAliases } from "../../model/types";
import { INDEX_KEYS } from "../../model/unit";
import { mayMatter, wordsIn } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import { isAccess } from "../c-family/mentions";

export interface DeviceSymbol {
  readonly name: string;
  readonly type: Type;
  readonly isArray: boolean;
  readonly assumed: readonly Assumption[];
}

/** Host code can name a device's variable only to reach it through a call such as `cudaMemcpyToSymbol`. */
function isNamedByHost(name: string, view: View): boolean {
  const sources = view.unit.sources.filter(
    (source) => !source.file.builtIn && mayMatter(() => wordsIn(source).has(name)),
  );
  return sources
    .flatMap((source) => routinesIn(source, view))
    .some((routine) => {
      const isForDevice = routine.definition.isKernel || routine.head.some(({ text }) => text === "__device__");
      const body = isForDevice || !mayMatter(() => routine.text.includes(name)) ? undefined : routine.parsed?.body;
      if (!body || body.locals.some(({ chunk }) => chunk.names.includes(name))) return false;
      if (routine.formals.some(({ declarator }) => declarator?.name?.text === name)) return false;
      return body.tokens.some(({ text }, at, tokens) => text === name && !isAccess(tokens[at - 1]));
    });
}

/** The names of all the device's variables. */
export function variablesOf({ unit }: View): string[] {
  return unit.entriesNamed(INDEX_KEYS.deviceVariable).flatMap(({ item: { declaration } }) => {
    const declarators = declaration.kind === "declarators" ? declaration.declarators : [];
    return declarators.flatMap(({ name }) => name?.text ?? []);
  });
}

/** The device's variables that the host fills or reads. One that only kernels touch need not agree with the host pass. */
export function symbolsOf(view: View, namedVariables: readonly string[]): DeviceSymbol[] {
  const { unit, semantics } = view;
  return unit.entriesNamed(INDEX_KEYS.deviceVariable).flatMap((entry) => {
    const { tokens, declaration } = entry.item;
    if (declaration.kind !== "declarators" || declaration.isTypedef) return [];
    const has = (word: string): boolean => tokens.some(({ text }) => text === word);
    const scope = view.scopeOf(entry);
    return declaration.declarators.flatMap((declarator) => {
      const name = declarator.name?.text ?? "";
      const isShared =
        namedVariables.includes(name) ||
        has("__managed__") ||
        (has("__constant__") && !declarator.initialiser) ||
        isNamedByHost(name, view);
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
