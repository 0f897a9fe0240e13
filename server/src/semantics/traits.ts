import { type BareType, integer, type RecordType, withoutAliases } from "../model/types";
import { traitsOf } from "./classes";
import type { Context, Operand } from "./context";
import { isSameType } from "./templates/argument";
import type { Written } from "./templates/binding";

/** The questions about types that compilers have built in, and that <type_traits> rests on. */

const isClass = (type: BareType): type is RecordType => type.kind === "record" && !type.isUnion;
const isNumber = (type: BareType): boolean => type.kind === "integer" && !type.isEnum;

function derivesFrom(derived: RecordType, base: RecordType): boolean {
  const reached = new Set([derived]);
  for (const record of reached) for (const each of traitsOf(record)?.bases ?? []) reached.add(each.record);
  return [...reached].some((record) => isSameType(record, base));
}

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
