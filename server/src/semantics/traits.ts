import { plainName } from "../expressions/names";
import { Unresolved } from "../model/certainty";
import { type BareType, integer, type RecordType, withoutAliases } from "../model/types";
import { traitsOf } from "./classes";
import type { Context, Operand } from "./context";
import { instanceIn, isSameType } from "./templates/argument";
import type { Written } from "./templates/binding";

/** The questions about types that compilers have built in, and that <type_traits> rests on. */

const isClass = (type: BareType): type is RecordType => type.kind === "record" && !type.isUnion;
const isNumber = (type: BareType): boolean => type.kind === "integer" && !type.isEnum;

/** A class, and its bases at any remove. */
export function withAllBases(derived: RecordType): ReadonlySet<RecordType> {
  const reached = new Set([derived]);
  for (const record of reached) for (const each of traitsOf(record)?.bases ?? []) reached.add(each.record);
  return reached;
}

function derivesFrom(derived: RecordType, base: RecordType): boolean {
  return [...withAllBases(derived)].some((record) => isSameType(record, base));
}

const STATELESS_TEMPLATES = /^(allocator|aligned_allocator|default_delete|less|greater|equal_to|hash)$/;

/** Whether every C++ library finds no room for an allocator, a comparison, a hash or a deleter of this type. */
function isStateless(type: BareType, context: Context): boolean {
  if (!isClass(type)) return false;
  const template = instanceIn(type)?.template;
  // These hold nothing whatever their arguments are, known or not, unless the project specialises them.
  if (template && type.span.file.builtIn && STATELESS_TEMPLATES.test(template.word)) return true;
  const isEmpty = context.measurer.layoutOf(type).parts?.isEmpty === true;
  if (type.span.file.builtIn && !isEmpty) return false;
  const members = context.membersOf(type);
  if (members.member("pointer")[0]?.declared.kind === "typedef") {
    const pointer = withoutAliases(context.typeOf({ kind: "name", name: plainName("pointer") }, members));
    if (pointer.kind !== "pointer") throw new Unresolved(`'${type.name}' has a kind of pointer of its own`);
  }
  if (!isEmpty) return false;
  if (traitsOf(type)?.isFinal)
    throw new Unresolved(`the C++ libraries differ on the room that the final '${type.name}' takes`);
  return true;
}

function requireStateless(type: BareType, context: Context): boolean {
  if (isStateless(type, context)) return true;
  throw new Unresolved("structlens does not know a container whose allocator, comparison or hash holds data");
}

/** The last two are ours, for the built-in containers. */
const TRAITS = new Map<string, (type: BareType, other: BareType, context: Context) => boolean>([
  ["__is_class", isClass],
  ["__is_union", (type) => type.kind === "record" && type.isUnion],
  ["__is_enum", (type) => type.kind === "integer" && type.isEnum === true],
  ["__is_integral", isNumber],
  ["__is_floating_point", (type) => type.kind === "float"],
  ["__is_signed", (type) => type.kind === "float" || (type.kind === "integer" && isNumber(type) && type.signed)],
  ["__is_unsigned", (type) => type.kind === "integer" && isNumber(type) && !type.signed],
  ["__is_polymorphic", (type) => isClass(type) && traitsOf(type)?.isPolymorphic === true],
  ["__is_empty", (type, _, { measurer }) => isClass(type) && measurer.layoutOf(type).parts?.isEmpty === true],
  ["__is_base_of", (base, derived) => isClass(base) && isClass(derived) && derivesFrom(derived, base)],
  ["__is_stateless", (type, _, context) => isStateless(type, context)],
  ["__require_stateless", (type, _, context) => requireStateless(type, context)],
]);

/** Undefined if the name is no such question. */
export function traitOperand(name: string, args: readonly Written[], context: Context): Operand | undefined {
  const test = TRAITS.get(name);
  const [type, other] = (test ? args : []).map(({ tokens, scope }) => {
    const bare = withoutAliases(context.typeNamed(tokens, scope));
    if (bare.kind === "unknown") throw bare.why;
    return bare;
  });
  return test && type && { type: integer("bool", false), value: BigInt(test(type, other ?? type, context)) };
}
