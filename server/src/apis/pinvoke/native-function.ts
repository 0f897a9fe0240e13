import { looksLikeMacro } from "../../languages/c-family/problems";
import { type Assumption, ifCertain, mergeAssumptions } from "../../model/certainty";
import type { SourceFile, Span } from "../../model/source";
import type { TypeSyntax } from "../../model/syntax";
import { insideBrackets, splitAtCommas, stepOver, type Token } from "../../model/token";
import { decayed, type Type, withoutAliases } from "../../model/types";
import { type Entry, functionKey, prototypeKey } from "../../model/unit";
import { signatureBehind } from "../../semantics/function-types";
import { NamespaceScope } from "../../semantics/namespaces";
import type { Scope } from "../../semantics/scopes";
import type { View } from "../../workspace/view";

export interface NativeValue {
  readonly name: string | undefined;
  readonly span: Span;
  /** Undefined where it cannot be read. An array or a function has become a pointer. */
  readonly type: Type | undefined;
  readonly typeText: string;
  /** It is written with `const`. */
  readonly isConstant?: boolean;
  /** For a parameter that is declared as an array, that array. */
  readonly array?: Type | undefined;
  /** The name of its type, or of what that points to, if nothing declares it. */
  readonly missingName?: string | undefined;
}

type NativeName = Pick<Token, "text" | "span">;

export interface NativeFunction {
  readonly name: NativeName;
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

  // Finding a unit to share the work with costs more than reading one prototype.
  const scope = view.unit.language === "c" ? new NamespaceScope(view.unit, "", entry) : view.scopeOf(entry);
  const reader = new SignatureReader(name, scope, view, entry.assumed);
  const specifiers = before.filter((token) => token.kind !== "string" && !NO_PART_OF_TYPE.test(token.text));
  const isKnown = (token: Token): boolean => !looksLikeMacro(token) || view.semantics.startsType([token], 0, scope);
  const asWritten = reader.declared([...specifiers, name]);
  // Export and calling-convention macros often come from a header that is missing.
  const result = asWritten.type ? asWritten : reader.declared([...specifiers.filter(isKnown), name]);
  return reader.functionWith(result, insideBrackets(tokens, at + 1));
}

/** The function that a pointer points to. It goes by its typedef's name, or else by that of what holds the pointer. */
export function functionBehind(type: Type, holder: NativeName, view: View): NativeFunction | undefined {
  return ifCertain(() => {
    const pointer = withoutAliases(type);
    const pointee = pointer.kind === "pointer" ? pointer.pointee() : undefined;
    const written = pointee && signatureBehind(withoutAliases(pointee));
    if (!written) return undefined;
    const alias = [type, pointee].find((each) => each.kind === "alias");
    const name = { text: alias?.name ?? holder.text, span: holder.span };
    const reader = new SignatureReader(name, written.scope, view, written.scope.assumed);
    const result = reader.resolved(written.syntax.of);
    const typeText = result.type ? spellType(result.type) : "";
    return reader.functionWith({ ...result, name: undefined, span: name.span, typeText }, written.syntax.parameters);
  });
}

function spellType(type: Type): string {
  if (type.kind === "pointer") return `${spellType(type.pointee())} *`;
  if (type.kind === "unknown") return type.declaredName ?? "?";
  if (type.kind !== "integer") return "name" in type ? type.name : type.kind;
  return type.ownName ?? (type.signed || type.name === "bool" ? type.name : `unsigned ${type.name}`);
}

/** Reads the values of one function, and gathers what their types rest on. */
class SignatureReader {
  constructor(
    private readonly name: NativeName,
    private readonly scope: Scope,
    private readonly view: View,
    private assumed: readonly Assumption[],
  ) {}

  /** `inside` is what the function's brackets hold. */
  functionWith(result: NativeValue, inside: readonly Token[]): NativeFunction {
    const { name, view } = this;
    const list = splitAtCommas(inside);
    const listed = list.filter((part) => part.length !== 1 || !/^(void|\.\.\.)$/.test(part[0]?.text ?? ""));
    const parameters = listed.map((part) => this.declared(part));
    const isVoid = parameters.length === 1 && parameters[0]?.type && withoutAliases(parameters[0].type).kind === "void";
    const isOpen = list.at(-1)?.[0]?.text === "..." || (list.length === 0 && view.unit.language === "c");
    return { name, view, result, parameters: isVoid ? [] : parameters, isOpen, assumed: this.assumed };
  }

  declared(part: readonly Token[]): NativeValue {
    const declaration = this.view.unit.readParameter(part);
    const declarator = declaration.kind === "declarators" ? declaration.declarators[0] : undefined;
    const span = (declarator?.name ?? part[0] ?? this.name).span;
    if (!declarator) return { name: undefined, span, type: undefined, typeText: "" };
    const isConstant = part.some(({ text }) => text === "const");
    return {
      name: declarator.name?.text,
      span,
      typeText: declarator.typeText,
      isConstant,
      ...this.resolved(declarator.type),
    };
  }

  resolved(syntax: TypeSyntax): Pick<NativeValue, "type" | "array" | "missingName"> {
    const { semantics } = this.view;
    let array: Type | undefined;
    let missingName: string | undefined;
    const { value, assumed } = semantics.track(() => {
      const written = semantics.typeOf(syntax, this.scope);
      if (withoutAliases(written).kind === "array") array = written;
      const innermost = innermostOf(decayed(written));
      if (innermost.kind === "unknown" && !innermost.declaredName) missingName = innermost.why.missingName;
      return decayed(written);
    });
    // A library bears only on the parameter whose type it supplies, and that type tells of it.
    this.assumed = mergeAssumptions(
      this.assumed,
      assumed.filter(({ library }) => !library),
    );
    const isKnown = "kind" in value && withoutAliases(value).kind !== "unknown";
    return { type: isKnown ? value : undefined, array, missingName };
  }
}

/** A pointer's target is resolved on demand, so what that rests on is noted only if it is asked for here. */
function innermostOf(type: Type): Type {
  let bare = withoutAliases(type);
  for (let depth = 0; bare.kind === "pointer" && depth < 3; depth++) bare = withoutAliases(bare.pointee());
  return bare;
}
