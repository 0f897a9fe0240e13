import { ifCertain } from "../../model/certainty";
import type { Measurer } from "../../model/layout";
import { sized } from "../../model/text";
import { type RecordType, type Type, withoutAliases } from "../../model/types";

export interface Scalar {
  readonly sort: "integer" | "bool" | "float" | "pointer";
  readonly bytes: number;
}

/** A record has a size even where compilers dispute its alignment. */
function bytesOf(bare: Type, measurer: Measurer): number {
  return (bare.kind === "record" ? measurer.layoutOf(bare) : measurer.extentOf(bare)).sizeBits / 8;
}

/** The scalar that a type is, or that a struct of one member wraps, as a handle does. */
export function scalarOf(type: Type, measurer: Measurer): Scalar | undefined {
  return ifCertain((): Scalar | undefined => {
    const bare = withoutAliases(type);
    const bytes = bytesOf(bare, measurer);
    if (bare.kind === "pointer" || bare.kind === "float") return { sort: bare.kind, bytes };
    if (bare.kind === "integer") return { sort: bare.name === "bool" ? "bool" : "integer", bytes };
    const [only, second] = bare.kind === "record" ? measurer.membersOf(bare) : [];
    const inner =
      only && !second && only.field.widthBits === undefined ? scalarOf(only.field.type, measurer) : undefined;
    return inner?.bytes === bytes ? inner : undefined;
  });
}

export function describeScalar({ sort, bytes }: Scalar): string {
  return sort === "pointer" ? "a pointer" : sized(bytes, sort);
}

/** A scalar, or a vector or a struct of nothing but like scalars. */
export interface Lanes extends Scalar {
  readonly count: number;
  readonly totalBytes: number;
}

export function lanesOf(type: Type, measurer: Measurer): Lanes | undefined {
  return ifCertain(() => {
    const bare = withoutAliases(type);
    const totalBytes = bytesOf(bare, measurer);
    let parts: Type[] = [bare];
    if (bare.kind === "record") parts = membersOf(bare, measurer);
    if (bare.kind === "vector") parts = new Array<Type>(bare.count).fill(bare.element);
    const [first, ...rest] = parts.map((part) => scalarOf(part, measurer));
    const areAlike = first && rest.every((each) => each?.sort === first.sort && each.bytes === first.bytes);
    return areAlike ? { ...first, count: parts.length, totalBytes } : undefined;
  });
}

/** A library's matrix holds vectors, whose lanes count as its own. */
function membersOf(record: RecordType, measurer: Measurer): Type[] {
  return measurer
    .membersOf(record)
    .flatMap(({ field: { type } }) =>
      type.kind === "record" && type.span.file.builtIn && record.span.file.builtIn ? membersOf(type, measurer) : type,
    );
}

export function describeLanes(lanes: Lanes): string {
  const { count, totalBytes, sort } = lanes;
  return count === 1 ? describeScalar(lanes) : `${sized(totalBytes, "vector")} of ${count} ${sort}s`;
}

/** Whether neither is a whole number of the other, so that an array of one cannot stand for an array of the other. */
export function areOutOfStep({ totalBytes: a }: Lanes, { totalBytes: b }: Lanes): boolean {
  return Math.max(a, b) % Math.min(a, b) !== 0;
}
