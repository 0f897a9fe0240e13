import { ifCertain } from "../../model/certainty";
import type { Measurer } from "../../model/layout";
import { type Type, withoutAliases } from "../../model/types";
import type { Target } from "../../targets/target";

/** Which registers a small value travels in. Two values of one size may still take different ones. */

interface Part {
  readonly offset: number;
  readonly bytes: number;
  readonly isFloat: boolean;
}

const INTEGER = "integer registers";
const FLOATING = "floating-point registers";

/** Completes "it travels in ...". Undefined where it goes by memory, or the convention's rule is not modelled. */
export function registersOf(type: Type, measurer: Measurer, host: Target): string | undefined {
  return ifCertain(() => {
    const bytes = measurer.extentOf(type).sizeBits / 8;
    const parts = bytes <= 32 && host.pointerBits === 64 ? partsOf(type, 0, measurer) : [undefined];
    if (parts.length === 0 || !parts.every((part) => part !== undefined)) return undefined;
    if (host.name.startsWith("aarch64")) return onArm(parts, bytes);
    if (host.system !== "windows") return onSystemV(parts, bytes);
    if (![1, 2, 4, 8].includes(bytes)) return undefined;
    return withoutAliases(type).kind === "float" ? FLOATING : INTEGER;
  });
}

/** Whether a struct travels as two integers would. */
export function takesTwoIntegers(type: Type, measurer: Measurer, host: Target): boolean {
  return registersOf(type, measurer, host) === INTEGER && measurer.extentOf(type).sizeBits === 128;
}

/** Up to four floats of one width take a register each. */
function onArm(parts: readonly Part[], bytes: number): string | undefined {
  const width = parts[0]?.bytes ?? 0;
  const count = new Set(parts.map(({ offset }) => offset)).size;
  const isUniform = parts.every((part) => part.isFloat && part.bytes === width) && count * width === bytes;
  if (isUniform && count <= 4) return count === 1 ? "a floating-point register" : `${count} ${FLOATING}`;
  return bytes <= 16 ? INTEGER : "memory";
}

/** Each 8 bytes take a floating-point register if they hold nothing but floats. */
function onSystemV(parts: readonly Part[], bytes: number): string | undefined {
  if (bytes > 16 || parts.some((part) => part.offset % part.bytes !== 0)) return undefined;
  const words = (bytes > 8 ? [0, 8] : [0]).map((start) =>
    parts.filter(({ offset }) => offset >= start && offset < start + 8),
  );
  if (words.some((word) => word.length === 0)) return undefined;
  const [low, high = low] = words.map((word) => word.every(({ isFloat }) => isFloat));
  if (low === high) return low ? FLOATING : INTEGER;
  return low ? "a floating-point and then an integer register" : "an integer and then a floating-point register";
}

function partsOf(type: Type, offset: number, measurer: Measurer, budget = { left: 256 }): (Part | undefined)[] {
  const bare = withoutAliases(type);
  const bytes = measurer.extentOf(bare).sizeBits / 8;
  if (budget.left-- <= 0) return [undefined];
  if (bytes === 0) return [];
  if (bare.kind === "record")
    return measurer
      .membersOf(bare)
      .flatMap(({ field, offsetBits }) =>
        field.widthBits === undefined
          ? partsOf(field.type, offset + offsetBits / 8, measurer, budget)
          : { offset: offset + Math.floor(offsetBits / 8), bytes: 1, isFloat: false },
      );
  if (bare.kind === "array" || bare.kind === "complex") {
    const stride = measurer.extentOf(bare.element).sizeBits / 8;
    const starts = Array.from({ length: bytes / stride }, (_, index) => offset + index * stride);
    return starts.flatMap((start) => partsOf(bare.element, start, measurer, budget));
  }
  const isFloat = bare.kind === "float" && (bare.name === "float" || bare.name === "double");
  return [
    isFloat || ((bare.kind === "integer" || bare.kind === "pointer") && bytes <= 8)
      ? { offset, bytes, isFloat }
      : undefined,
  ];
}
