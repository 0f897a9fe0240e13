import { certain } from "../model/certainty";
import type { Type } from "../model/types";
import type { Target } from "./target";

export type Compiler = "gcc" | "clang" | "msvc";

/** The compilers that may build a file for the target. With several, a layout holds only if they agree on it. */
export function compilersOf({ compilers, options, side }: Target): readonly Compiler[] {
  // A command names the compiler of the host pass, and says nothing of a device's.
  const named = side === "host" ? options?.compiler : undefined;
  return named && compilers.includes(named) ? [named] : compilers;
}

export function mayBeGcc(target: Target): boolean {
  return compilersOf(target).includes("gcc");
}

/** A reason that gives what each compiler does. */
export function disagreement(gcc: string, clang: string, { side }: Target): string {
  const doubt = side === "host" ? "the build does not say which is used" : "nvcc keeps to neither in such cases";
  return `gcc ${gcc}, but clang ${clang}, and ${doubt}`;
}

/** The most that gcc's `alignof` gives without `-mavx`, unless the source asks for more. Members are aligned fully. */
export const GCC_ALIGNOF_LIMIT_BITS = 128;

export function exceedsGccAlignof(type: Type, alignBits: number): boolean {
  return alignBits > GCC_ALIGNOF_LIMIT_BITS && !asksForAlignment(type);
}

/** Whether an attribute aligns the type or anything in it. */
export function asksForAlignment(type: Type): boolean {
  if (type.kind === "alias") return type.alignBits !== undefined || asksForAlignment(type.aliased);
  if (type.kind === "array") return asksForAlignment(type.element);
  if (type.kind !== "record") return false;
  const known = askingRecords.get(type);
  if (known !== undefined) return known;
  const { alignBits, fields, cpp } = certain(type.body());
  const asks =
    alignBits !== undefined ||
    fields.some((field) => field.alignBits !== undefined || asksForAlignment(field.type)) ||
    (cpp?.bases ?? []).some(({ record }) => asksForAlignment(record));
  askingRecords.set(type, asks);
  return asks;
}

const askingRecords = new WeakMap<Type, boolean>();
