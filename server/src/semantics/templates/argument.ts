import { attempt, IllFormed, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { CONST, type IntegerType, type RecordType, type Type, VOLATILE, withoutAliases } from "../../model/types";
import type { Operand } from "../context";
import type { DeclaredTemplate } from "../declared";
import { canonical, qualifiersOf } from "../qualifiers";
import type { Scope } from "../scopes";

/** Template arguments: how they are spelled, and when two are the same. */

export interface Template {
  /** As it is declared, without what qualifies it. */
  readonly word: string;
  readonly name: string;
  /** In order. Each may give some of the defaults. */
  readonly declarations: readonly [Declaration, ...Declaration[]];
  readonly instances: Map<string, Instance>;
}

interface Declaration {
  readonly declared: DeclaredTemplate;
  readonly scope: Scope;
}

/** `text` is how the source spells it. */
export type Argument = { readonly text: string } & (
  | { readonly kind: "type"; readonly type: Type }
  | ({ readonly kind: "value" } & Operand)
  | { readonly kind: "template"; readonly template: Template }
);

export interface Instance {
  readonly template: Template;
  /** A pack's come last, one by one. */
  readonly args: readonly Argument[];
  readonly name: string;
  /** Set where some argument is not fully known. */
  readonly doubt: Unresolved | undefined;
}

/** A value that equals only itself, for ranking specialisations. */
export class UniqueValue extends Unresolved {}

export const instancesByRecord = new WeakMap<RecordType, Instance>();

export function instanceIn(type: Type): Instance | undefined {
  const bare = withoutAliases(type);
  return bare.kind === "record" ? instancesByRecord.get(bare) : undefined;
}

const OPAQUE = new Unresolved(
  "structlens does not tell function types or member pointers apart in a template's arguments",
);

/** Why an argument cannot be told from all others, if it cannot. */
export function doubtAbout(argument: Argument): Unresolved | undefined {
  if (argument.kind === "template") return undefined;
  if (argument.kind === "type") return doubtAboutType(argument.type);
  const { value } = argument;
  return value instanceof Unresolved && !(value instanceof UniqueValue) ? value : undefined;
}

export function doubtAboutType(type: Type): Unresolved | undefined {
  const bare = withoutAliases(type);
  if (bare.kind === "unknown") return bare.declaredName ? undefined : bare.why;
  if (bare.kind === "function" || bare.kind === "member-pointer") return OPAQUE;
  if (bare.kind === "pointer") {
    const pointee = withoutAliases(bare.pointee());
    // A handle is a pointer to a tag that nothing defines.
    return pointee.kind === "unknown" && pointee.tag ? undefined : doubtAboutType(pointee);
  }
  if (bare.kind !== "record") return "element" in bare ? doubtAboutType(bare.element) : undefined;
  return instancesByRecord.get(bare)?.doubt;
}

export function refuseIllFormed(argument: Argument): Argument {
  const doubt = doubtAbout(argument);
  if (doubt instanceof IllFormed) throw doubt;
  return argument;
}

const ids = new WeakMap<object, string>();
let idCount = 0;

function idOf(thing: object): string {
  return cached(ids, thing, () => `#${idCount++}`);
}

export function spellArgument(argument: Argument): string {
  if (doubtAbout(argument)) return argument.text;
  if (argument.kind === "template") return argument.template.name;
  if (argument.kind === "type") return describe(argument.type, (record) => record.name || argument.text);
  const type = withoutAliases(argument.type);
  if (type.kind === "integer" && type.isEnum) return `${type.ownName}(${argument.value})`;
  return type.kind === "integer" && type.name === "bool" ? String(argument.value === 1n) : String(argument.value);
}

/** Equal for arguments that are the same. One that is not fully known goes by its text. */
export function keyOf(argument: Argument): string {
  if (argument.kind === "template") return idOf(argument.template);
  const type = keyOfType(argument.type);
  const doubt = doubtAbout(argument);
  if (doubt) return `${type} ${argument.text} ${doubt.reason}`;
  if (argument.kind === "type") return type;
  return argument.value instanceof Unresolved ? idOf(argument.value) : `${argument.value}:${type}`;
}

export function keyOfType(type: Type): string {
  return describe(type, idOf);
}

function signWordOf({ name, signed }: IntegerType): string {
  if (name === "bool") return "";
  if (!signed) return "unsigned ";
  return name === "char" ? "signed " : "";
}

function describe(type: Type, nameOf: (record: RecordType) => string): string {
  const bare = withoutAliases(type);
  if (bare.kind === "array") {
    const element = describe(elementIn(type), nameOf);
    return element.replace(/(\[\d*\])*$/, `[${bare.count ?? ""}]$&`);
  }
  const qualifiers = qualifiersOf(type);
  const words = `${qualifiers & CONST ? "const " : ""}${qualifiers & VOLATILE ? "volatile " : ""}`;
  switch (bare.kind) {
    case "pointer": {
      const plainSign = bare.isReference ? "&" : "*";
      const sign = bare.isRvalue ? "&&" : plainSign;
      const pointee = describe(bare.pointee(), nameOf);
      return `${pointee} ${pointee.endsWith("]") ? `(${sign})` : sign}${words}`.trimEnd();
    }
    case "integer":
      return words + (bare.ownName ?? signWordOf(bare) + bare.name);
    case "float":
      return words + bare.name;
    case "record":
      return words + nameOf(bare);
    case "bit-int":
      return `${words}${bare.signed ? "" : "unsigned "}_BitInt(${bare.bits})`;
    case "unknown":
      return words + (bare.declaredName ?? bare.tag ?? "?");
    default: {
      const element =
        "element" in bare ? `(${describe(bare.element, nameOf)}${"count" in bare ? `, ${bare.count}` : ""})` : "";
      return words + bare.kind + element;
    }
  }
}

function elementIn(array: Type): Type {
  const plain = canonical(array);
  return plain.kind === "array" ? plain.element : plain;
}

/** Throws `Unresolved` where that cannot be told. */
function isSameArgument(a: Argument, b: Argument): boolean {
  if (a.kind === "template" || b.kind === "template") return keyOf(a) === keyOf(b);
  if (a.kind === "type" || b.kind === "type") return a.kind === b.kind && isSameType(a.type, b.type);
  const doubt = doubtAbout(a) ?? doubtAbout(b);
  if (doubt) throw doubt;
  return keyOf(a) === keyOf(b);
}

export function areSameArguments(a: readonly Argument[], b: readonly Argument[]): boolean {
  if (a.length !== b.length) return false;
  // One sure difference settles it, whatever else is unknown.
  const answers = a.map((argument, index) => attempt(() => isSameArgument(argument, b[index] as Argument)));
  const doubt = answers.find((answer) => answer instanceof Unresolved);
  if (doubt && !answers.includes(false)) throw doubt;
  return !answers.includes(false);
}

export function isSameType(a: Type, b: Type): boolean {
  const doubt = doubtAboutType(a) ?? doubtAboutType(b);
  if (!doubt) return keyOfType(a) === keyOfType(b);
  const [x, y] = [withoutAliases(a), withoutAliases(b)];
  const isOpen = [x, y].some((type) => type.kind === "unknown" && !type.declaredName);
  if (!isOpen && (x.kind !== y.kind || instanceIn(x)?.template !== instanceIn(y)?.template)) return false;
  throw doubt;
}
