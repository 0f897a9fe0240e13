import { looksLikeMacro } from "../../../languages/c-family/problems";
import { type Assumption, ifCertain, mergeAssumptions } from "../../../model/certainty";
import type { SourceFile, Span } from "../../../model/source";
import { insideBrackets, splitAtCommas, stepOver, type Token } from "../../../model/token";
import { type Type, withoutAliases } from "../../../model/types";
import { type Entry, functionKey, prototypeKey } from "../../../model/unit";
import { NamespaceScope } from "../../../semantics/namespaces";
import type { View } from "../../../workspace/view";

export interface NativeValue {
  readonly name: string | undefined;
  readonly span: Span;
  /** Undefined where it cannot be read. An array or a function has become a pointer. */
  readonly type: Type | undefined;
  readonly typeText: string;
}

export interface NativeFunction {
  readonly name: Token;
  readonly view: View;
  readonly result: NativeValue;
  readonly parameters: readonly NativeValue[];
  /** It takes more than it lists: `...`, or in C an empty list. */
  readonly isOpen: boolean;
  readonly assumed: readonly Assumption[];
}

const NO_PART_OF_TYPE = /^(extern|inline|__inline|__inline__|__forceinline|_Noreturn|__cdecl|__stdcall|__fastcall)$/;

/** The functions of a name in one file that a library could export. Prototypes come first. */
export function functionsCalled(name: string, view: View, file: SourceFile): NativeFunction[] {
  const entries = [prototypeKey(name), functionKey(name)].flatMap((key) => view.unit.entriesNamed(key));
  return entries
    .filter(({ item }) => item.tokens.at(-1)?.span.file === file)
    .flatMap((entry) => ifCertain(() => functionIn(entry, name, view)) ?? []);
}

function functionIn(entry: Entry, text: string, view: View): NativeFunction | undefined {
  const { tokens } = entry.item;
  let at = 0;
  while (at < tokens.length && (tokens[at]?.text !== text || tokens[at + 1]?.text !== "(")) at = stepOver(tokens, at);
  const [name, before] = [tokens[at], tokens.slice(0, at)];
  const isHidden =
    before.some((token) => /^(static|template|typedef|=)$/.test(token.text)) || before.at(-1)?.text === "::";
  if (!name || at === 0 || isHidden || name.span.file.builtIn) return undefined;
  const list = splitAtCommas(insideBrackets(tokens, at + 1));
  const listed = list.filter((part) => part.length !== 1 || !/^(void|\.\.\.)$/.test(part[0]?.text ?? ""));

  // Finding a unit to share the work with costs more than reading one prototype.
  const scope = view.unit.language === "c" ? new NamespaceScope(view.unit, "", entry) : view.scopeOf(entry);
  let { assumed } = entry;
  const read = (part: readonly Token[]): NativeValue => {
    const declaration = view.unit.readParameter(part);
    const declarator = declaration.kind === "declarators" ? declaration.declarators[0] : undefined;
    const span = (declarator?.name ?? part[0] ?? name).span;
    if (!declarator) return { name: undefined, span, type: undefined, typeText: "" };
    const tracked = view.semantics.track(() => followed(decayed(view.semantics.typeOf(declarator.type, scope))));
    assumed = mergeAssumptions(assumed, tracked.assumed);
    const type =
      "kind" in tracked.value && withoutAliases(tracked.value).kind !== "unknown" ? tracked.value : undefined;
    return { name: declarator.name?.text, span, type, typeText: declarator.typeText };
  };
  const specifiers = before.filter((token) => token.kind !== "string" && !NO_PART_OF_TYPE.test(token.text));
  const isKnown = (token: Token): boolean => !looksLikeMacro(token) || view.semantics.startsType([token], 0, scope);
  const asWritten = read([...specifiers, name]);
  // Export and calling-convention macros often come from a header that is missing.
  const result = asWritten.type ? asWritten : read([...specifiers.filter(isKnown), name]);
  const parameters = listed.map(read);
  const isVoid = parameters.length === 1 && parameters[0]?.type && withoutAliases(parameters[0].type).kind === "void";
  const isOpen = list.at(-1)?.[0]?.text === "..." || (list.length === 0 && view.unit.language === "c");
  return { name, view, result, parameters: isVoid ? [] : parameters, isOpen, assumed };
}

/** A pointer's target is resolved on demand, so what that rests on is noted only if it is asked for here. */
function followed(type: Type): Type {
  let bare = withoutAliases(type);
  for (let depth = 0; bare.kind === "pointer" && depth < 3; depth++) bare = withoutAliases(bare.pointee());
  return type;
}

function decayed(type: Type): Type {
  const bare = withoutAliases(type);
  if (bare.kind === "array") return { kind: "pointer", pointee: () => bare.element };
  return bare.kind === "function" ? { kind: "pointer", pointee: () => bare } : type;
}
