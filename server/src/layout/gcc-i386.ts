import { certain, Unresolved } from "../model/certainty";
import { elementOf, type Field, type Type, withoutAliases } from "../model/types";
import { asksForAlignment } from "../targets/compilers";
import type { MemberTypes } from "./rule-set";

/**
 * The i386 ABI aligns 8-byte scalars to 4. gcc applies that to whatever it would hold as an integer or a double, such
 * as a struct of one `_Atomic long long`, unless an attribute aligns it.
 */
export function gccAlignBitsOnI386(type: Type, alignBits: number, types: MemberTypes): number {
  const applies = types.compiler === "gcc" && types.target.scalars.double?.alignBits === 32 && alignBits > 32;
  if (!applies || keepsWrittenAlignment(type, types)) return alignBits;
  return heldAs(elementOf(type), types) === "integer or double" ? 32 : alignBits;
}

/** gcc forgets a member's attribute that asks for less than its type, and under `ms_struct` a bit-field's typedef. */
function keepsWrittenAlignment(type: Type, types: MemberTypes): boolean {
  if (!asksForAlignment(type)) return false;
  if (type.kind === "array") return keepsWrittenAlignment(type.element, types);
  if (type.kind === "alias") return type.alignBits !== undefined || keepsWrittenAlignment(type.aliased, types);
  if (type.kind !== "record" || types.sizeBitsOf(type) > 128) return true;
  const { alignBits, fields, packed: isPacked, bitFieldStyle, cpp } = certain(type.body());
  const keeps = ({ type, widthBits, alignBits = 0, packed }: Field): boolean => {
    if (widthBits !== undefined) return alignBits > 0 || (bitFieldStyle !== "ms_struct" && asksForAlignment(type));
    return alignBits >= (packed || isPacked ? 8 : types.preferredAlignBits(type)) || keepsWrittenAlignment(type, types);
  };
  return (
    alignBits !== undefined || fields.some(keeps) || (cpp?.bases ?? []).some(({ record }) => asksForAlignment(record))
  );
}

type Holding = "integer or double" | "other register" | "memory";

function heldAs(type: Type, types: MemberTypes): Holding {
  const bare = withoutAliases(type);
  const sizeBitsOf = (each: Type): number => types.sizeBitsOf(each);
  const sizeBits = sizeBitsOf(bare);
  const asInteger = (parts: readonly Type[]): Holding => {
    const fits = [8, 16, 32, 64].includes(sizeBits) && parts.every((part) => heldAs(part, types) !== "memory");
    return fits ? "integer or double" : "memory";
  };
  switch (bare.kind) {
    case "atomic":
    case "complex":
      return heldAs(bare.element, types);
    case "float":
      return bare.name === "double" ? "integer or double" : "other register";
    case "vector":
      if (sizeBits > 64 || withoutAliases(bare.element).kind === "float") return "memory";
      if (sizeBits < 64) return "integer or double";
      throw new Unresolved("gcc aligns an 8-byte vector of integers to 4, or to 8 with -mmmx, and clang always to 8");
    case "array":
      return bare.count === 1 ? heldAs(bare.element, types) : asInteger([bare.element]);
    case "record": {
      const members = certain(bare.body()).fields.filter(({ widthBits }) => widthBits === undefined);
      const parts = members.map(({ type }) => type).filter((part) => sizeBitsOf(part) > 0);
      const whole = bare.isUnion ? undefined : parts.find((part) => sizeBitsOf(part) === sizeBits);
      return whole ? heldAs(whole, types) : asInteger(parts);
    }
    default:
      return "integer or double";
  }
}
