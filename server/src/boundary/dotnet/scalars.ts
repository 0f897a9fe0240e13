import { ifCertain } from "../../model/certainty";
import type { Measurer } from "../../model/layout";
import { type Type, withoutAliases } from "../../model/types";

export interface Scalar {
  readonly sort: "integer" | "bool" | "float" | "pointer";
  readonly bytes: number;
}

/** The scalar that a type is, or that a struct of one member wraps, as a handle does. */
export function scalarOf(type: Type, measurer: Measurer): Scalar | undefined {
  return ifCertain((): Scalar | undefined => {
    const bare = withoutAliases(type);
    const bytes = measurer.extentOf(bare).sizeBits / 8;
    if (bare.kind === "pointer" || bare.kind === "float") return { sort: bare.kind, bytes };
    if (bare.kind === "integer") return { sort: bare.name === "bool" ? "bool" : "integer", bytes };
    const [only, second] = bare.kind === "record" ? measurer.membersOf(bare) : [];
    const inner =
      only && !second && only.field.widthBits === undefined ? scalarOf(only.field.type, measurer) : undefined;
    return inner?.bytes === bytes ? inner : undefined;
  });
}

export function sized(bytes: number, noun: string): string {
  return `${/^(8|1[18]$)/.test(String(bytes)) ? "an" : "a"} ${bytes}-byte ${noun}`;
}

export function describeScalar({ sort, bytes }: Scalar): string {
  return sort === "pointer" ? "a pointer" : sized(bytes, sort);
}
