import { looksLikeMacro } from "../../languages/c-family/problems";
import { type Assumption, ifCertain, mergeAssumptions } from "../../model/certainty";
import type { SourceFile, Span } from "../../model/source";
import { insideBrackets, openerBefore, splitAtCommas, stepOver, type Token } from "../../model/token";
import { decayed, type Type, withoutAliases } from "../../model/types";
import { type Entry, functionKey, prototypeKey } from "../../model/unit";
import { NamespaceScope } from "../../semantics/namespaces";
import type { View } from "../../workspace/view";

export interface NativeValue {
  readonly name: string | undefined;
  readonly span: Span;
  /** Undefined where it cannot be read. An array or a function has become a pointer. */
  readonly type: Type | undefined;
  readonly typeText: string;
  /** For a parameter that is declared as an array, that array. */
  readonly array?: Type | undefined;
  /** For a pointer to a function, that function. */
  readonly callback?: () => NativeFunction | undefined;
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
  return signatureOf(name, before, insideBrackets(tokens, at + 1), entry, view);
}

/** `R (*name)(...)` or `R name(...)`, in a parameter or a typedef. */
function functionTypeIn(tokens: readonly Token[], entry: Entry, view: View): NativeFunction | undefined {
  const open = tokens.at(-1)?.text === ")" ? openerBefore(tokens, tokens.length - 1) : 0;
  const isPointer = tokens[open - 1]?.text === ")";
  const name = tokens[open - (isPointer ? 2 : 1)];
  const before = tokens
    .slice(0, isPointer ? openerBefore(tokens, open - 1) : open - 1)
    .filter(({ text }) => text !== "typedef");
  if (name?.kind !== "word" || (isPointer && !/^(\*|\(|\w+)$/.test(tokens[open - 3]?.text ?? ""))) return undefined;
  return signatureOf(name, before, insideBrackets(tokens, open), entry, view);
}

function callbackOf(
  part: readonly Token[],
  type: Type | undefined,
  entry: Entry,
  view: View,
): NativeFunction | undefined {
  const bare = type && withoutAliases(type);
  if (bare?.kind !== "pointer" || withoutAliases(bare.pointee()).kind !== "function") return undefined;
  if (part.at(-1)?.text === ")") return functionTypeIn(part, entry, view);
  const typedefs = part
    .flatMap(({ text }) => view.unit.entriesNamed(text).map((each) => ({ text, each })))
    .filter(({ each }) => each.item.tokens[0]?.text === "typedef")
    .flatMap(({ text, each }) =>
      [functionTypeIn(each.item.tokens, each, view) ?? []].flat().filter(({ name }) => name.text === text),
    );
  return typedefs.length === 1 ? typedefs[0] : undefined;
}

function signatureOf(
  name: Token,
  before: readonly Token[],
  inside: readonly Token[],
  entry: Entry,
  view: View,
): NativeFunction {
  const list = splitAtCommas(inside);
  const listed = list.filter((part) => part.length !== 1 || !/^(void|\.\.\.)$/.test(part[0]?.text ?? ""));

  // Finding a unit to share the work with costs more than reading one prototype.
  const scope = view.unit.language === "c" ? new NamespaceScope(view.unit, "", entry) : view.scopeOf(entry);
  let { assumed } = entry;
  const read = (part: readonly Token[]): NativeValue => {
    const declaration = view.unit.readParameter(part);
    const declarator = declaration.kind === "declarators" ? declaration.declarators[0] : undefined;
    const span = (declarator?.name ?? part[0] ?? name).span;
    if (!declarator) return { name: undefined, span, type: undefined, typeText: "" };
    let array: Type | undefined;
    const tracked = view.semantics.track(() => {
      const written = view.semantics.typeOf(declarator.type, scope);
      if (withoutAliases(written).kind === "array") array = written;
      return followed(decayed(written));
    });
    assumed = mergeAssumptions(assumed, tracked.assumed);
    const type =
      "kind" in tracked.value && withoutAliases(tracked.value).kind !== "unknown" ? tracked.value : undefined;
    const callback = (): NativeFunction | undefined => ifCertain(() => callbackOf(part, type, entry, view));
    return { name: declarator.name?.text, span, type, typeText: declarator.typeText, array, callback };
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
