import { Unresolved } from "../model/certainty";
import type { Attribute } from "../model/syntax";
import { type Field, type FloatName, type IntegerName, integer, type Type, withoutAliases } from "../model/types";
import { exceedsGccAlignof, mayBeGcc } from "../targets/compilers";
import { refuseOtherPointerWidth } from "./address-spaces";
import type { Context } from "./context";
import type { DeclaredObject } from "./declared";
import type { Scope } from "./scopes";
import { expanded } from "./templates/binding";

/** Compilers ignore an attribute that they do not know, and so do we. These they know, and they can change a layout. */
const NOT_MODELLED = /^(randomize_layout|matrix_type|neon_(poly)?vector_type|altivec|copy|endian|property)$/;

const INTEGER_MODES: Readonly<Record<string, number>> = { QI: 8, byte: 8, HI: 16, SI: 32, DI: 64, TI: 128 };
const FLOAT_MODES: Readonly<Record<string, FloatName>> = { HF: "half", SF: "float", DF: "double" };
const INTEGERS_BY_RANK: readonly IntegerName[] = ["char", "short", "int", "long", "long long", "__int128"];

export function hasAttribute(attributes: readonly Attribute[], name: string): boolean {
  return attributes.some((attribute) => attribute.name === name);
}

/** Where a member has both spellings of `[[no_unique_address]]`, the one that the target obeys. */
export function overlapSpelling(attributes: readonly Attribute[], { target }: Context): Field["overlaps"] {
  const isMicrosoft = hasAttribute(attributes, "msvc::no_unique_address");
  if (isMicrosoft && target.family === "microsoft") return "microsoft";
  return hasAttribute(attributes, "no_unique_address") ? "standard" : undefined;
}

/** The strictest alignment that the attributes ask for. */
export function requestedAlignBits(
  attributes: readonly Attribute[],
  scope: Scope,
  context: Context,
): number | undefined {
  let strictest = 0;
  for (const attribute of attributes) {
    refuseOtherPointerWidth(attribute, context);
    if (NOT_MODELLED.test(attribute.name))
      throw new Unresolved(`structlens does not model the attribute '${attribute.name}'`);
    for (const bits of alignmentsIn(attribute, scope, context)) strictest = Math.max(strictest, bits);
  }
  return strictest || undefined;
}

/** More than one for `alignas(Types...)`. */
function alignmentsIn(attribute: Attribute, scope: Scope, context: Context): number[] {
  if (attribute.name !== "aligned") return [];
  return expanded(attribute.args, scope, context).map(({ tokens: args, scope: inner }) =>
    alignBitsOf({ ...attribute, args }, inner, context),
  );
}

/** What `alignof` gives for a type. */
export function standardAlignBits(type: Type, { measurer, target }: Context): number {
  const { alignBits } = measurer.extentOf(type);
  if (!exceedsGccAlignof(type, alignBits) || !mayBeGcc(target)) return alignBits;
  throw new Unresolved(`alignof gives ${alignBits / 8} for a wide vector under clang, but 16 under gcc without -mavx`);
}

/** The alignment that gcc gives a type: the last that is asked for, and not the strictest. */
export function lastAlignBits(attributes: readonly Attribute[], scope: Scope, context: Context): number | undefined {
  return attributes.flatMap((attribute) => alignmentsIn(attribute, scope, context)).findLast((bits) => bits > 0);
}

/** The alignment that gcc gives a typedef whose type, apart from that, is `aliased`. */
export function gccTypedefAlignBits(
  { declaration, declarator }: DeclaredObject,
  aliased: Type,
  scope: Scope,
  context: Context,
): number | undefined {
  // gcc applies the attributes among the specifiers last, and starts afresh at one that makes another type.
  const leading = declaration.attributes;
  const inOrder = [...declarator.attributes.slice(leading.length), ...leading];
  const remadeAt = inOrder.findLastIndex(({ name }) => name === "mode" || name === "vector_size");
  return (
    lastAlignBits(inOrder.slice(remadeAt + 1), scope, context) ??
    (remadeAt < 0 ? undefined : context.measurer.extentOf(aliased).alignBits)
  );
}

/** Whether one of them shapes a layout in a spelling that Microsoft's compiler refuses. */
export function hasGnuAttribute(attributes: readonly Attribute[]): boolean {
  return attributes.some(
    ({ name, spelling }) => /^(gnu|standard)$/.test(spelling) && /^(aligned|packed|vector_size)$/.test(name),
  );
}

function alignBitsOf({ spelling, args }: Attribute, scope: Scope, context: Context): number {
  const { target } = context;
  if (spelling === "declspec" && target.family !== "microsoft") {
    throw new Unresolved(`only Microsoft's compiler reads __declspec(align), so it has no meaning on ${target.name}`);
  }
  if (args.length === 0) return target.defaultAlignBits;
  if (spelling === "alignas" && context.startsType(args, 0, scope)) {
    const type = withoutAliases(context.typeNamed(args, scope));
    if (type.kind === "pointer" && type.isReference) return standardAlignBits(type.pointee(), context);
    return standardAlignBits(context.typeNamed(args, scope), context);
  }
  const bytes = context.count(args, scope);
  if (bytes !== 0 && !Number.isInteger(Math.log2(bytes)))
    throw new Unresolved(`the alignment ${bytes} is not a power of two`);
  return bytes * 8;
}

/** Applies the attributes that make another type of a declarator's: `mode` and the vector attributes. */
export function withTypeAttributes(type: Type, attributes: readonly Attribute[], scope: Scope, context: Context): Type {
  if (attributes.length === 0) return type;
  const made = withModeAndLanes(type, attributes, scope, context);
  const disputedBits = requestedAlignBits(
    attributes.filter(({ isOnType }) => isOnType),
    scope,
    context,
  );
  if (disputedBits && disputedBits !== context.measurer.extentOf(made).alignBits)
    throw new Unresolved("it has an alignment on a type and not on a name, which gcc obeys and clang ignores");
  refuseDisputedPlace(made, attributes, scope, context);
  return made;
}

/** After a `*`, an alignment means the same to gcc and clang only if it raises that of a simple pointer. */
function refuseDisputedPlace(type: Type, attributes: readonly Attribute[], scope: Scope, context: Context): void {
  const inner = attributes.filter(isDisputedInDeclarator);
  if (inner.length === 0 || !mayBeGcc(context.target)) return;
  const isSimple = type.kind === "pointer" && type.pointee().kind !== "pointer";
  const raises = (requestedAlignBits(inner, scope, context) ?? 0) >= context.target.pointerBits;
  if (!isSimple || !raises || hasAttribute(inner, "packed")) throw ATTRIBUTE_IN_DECLARATOR;
}

export function isDisputedInDeclarator({ name, spelling, isInDeclarator }: Attribute): boolean {
  return isInDeclarator === true && spelling === "gnu" && (name === "aligned" || name === "packed");
}

export const ATTRIBUTE_IN_DECLARATOR = new Unresolved(
  "it has an attribute inside a declarator, which gcc gives to the type there and clang to the name",
);

function withModeAndLanes(type: Type, attributes: readonly Attribute[], scope: Scope, context: Context): Type {
  if (!attributes.some(({ name }) => name === "mode" || name.includes("vector"))) return type;
  // `float v[2]` with `vector_size` is an array of vectors, and `float *p` still a pointer.
  if (type.kind === "array") return { ...type, element: withModeAndLanes(type.element, attributes, scope, context) };
  if (type.kind === "pointer" && !hasAttribute(attributes, "mode")) {
    return { ...type, pointee: () => ({ kind: "unknown", why: new Unresolved("a vector is made behind a pointer") }) };
  }
  return attributes.reduce((element, { name, args }): Type => {
    if (name === "mode") return withMode(element, args[0]?.text.replace(/^__|__$/g, "") ?? "", context);
    if (name !== "vector_size" && name !== "ext_vector_type") return element;
    const { sizeBits } = context.measurer.extentOf(element);
    const bare = withoutAliases(element);
    const count = context.count(args, scope) / (name === "vector_size" ? sizeBits / 8 : 1);
    if (
      (bare.kind === "integer" ? bare.name === "bool" : bare.kind !== "float") ||
      !Number.isInteger(count) ||
      count === 0
    ) {
      throw new Unresolved(`'${name}' does not make a vector of this type`);
    }
    return { kind: "vector", element, count };
  }, type);
}

function withMode(type: Type, mode: string, { target }: Context): Type {
  const bare = withoutAliases(type);
  const floatName = FLOAT_MODES[mode];
  if (bare.kind === "float" && floatName) return { kind: "float", name: floatName };
  const bits = /^(word|pointer|unwind_word)$/.test(mode) ? target.pointerBits : INTEGER_MODES[mode];
  const name = bits && INTEGERS_BY_RANK.find((candidate) => target.scalars[candidate]?.sizeBits === bits);
  if (bare.kind === "integer" && name) return integer(name, bare.signed);
  throw bare.kind === "unknown" ? bare.why : new Unresolved(`structlens does not model mode(${mode}) on this type`);
}
