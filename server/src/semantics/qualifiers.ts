import { type Type, withoutAliases } from "../model/types";

/** `const` and `volatile`. An array has those of its elements. */

export function qualifiersOf(type: Type): number {
  if (type.kind === "array") return qualifiersOf(type.element);
  return type.kind === "alias" ? (type.qualifiers ?? 0) | qualifiersOf(type.aliased) : 0;
}

export function qualified(type: Type, qualifiers: number | undefined): Type {
  const bare = withoutAliases(type);
  const takesNone = bare.kind === "function" || (bare.kind === "pointer" && bare.isReference);
  if (!qualifiers || takesNone) return type;
  if (type.kind === "array") return { ...type, element: qualified(type.element, qualifiers) };
  const name = type.kind === "alias" || type.kind === "record" ? type.name : "";
  return { kind: "alias", name, aliased: type, qualifiers };
}

/** A type as a template gets it: without typedefs, and so without their alignment. Some qualifiers may be dropped too. */
export function canonical(type: Type, dropped = 0): Type {
  const bare = withoutAliases(type);
  const qualifiers = qualifiersOf(type) & ~dropped;
  if (bare.kind === "array") return qualified({ ...bare, element: canonical(bare.element, ~0) }, qualifiers);
  return qualified(bare.kind === "pointer" ? { ...bare, pointee: () => canonical(bare.pointee()) } : bare, qualifiers);
}
