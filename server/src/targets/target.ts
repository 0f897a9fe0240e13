import type { Extent } from "../model/layout";
import type { PackingName } from "../model/shader";
import type { Dialect } from "../model/syntax";
import type { IntegerName, IntegerType, ScalarName } from "../model/types";

import type { AbiOptions } from "./abi-options";
import type { Compiler } from "./compilers";

export type System = "linux" | "macos" | "windows" | "wasm" | "opencl" | "shader";

/** One ABI, as data. Sizes and alignments count bits. */
export interface Target {
  readonly name: string;
  readonly description: string;
  readonly side: "host" | "device";
  readonly system: System;
  readonly family: "itanium" | "microsoft";
  /** Those in common use there: one, or clang and then gcc. */
  readonly compilers: readonly Compiler[];
  readonly pointerBits: number;
  /** As members of a record. A scalar that is left out does not exist there, or has no fixed size. */
  readonly scalars: Readonly<Partial<Record<ScalarName, Extent>>>;
  /** The bits of precision in a `long double`. */
  readonly longDoubleDigits: number;
  readonly charIsSigned: boolean;
  readonly wchar: IntegerType;
  /** The types behind `size_t`, `int64_t` and `intmax_t`. */
  readonly sizeType: IntegerName;
  readonly int64Type: IntegerName;
  /** What a bare `__attribute__((aligned))` means. */
  readonly defaultAlignBits: number;
  readonly maxVectorAlignBits?: number;
  /** `_Atomic` rounds a type up to a power of two, and aligns it so, up to this size. */
  readonly maxAtomicBits: number;
  readonly maxBitIntAlignBits: number;
  /** Microsoft's bit-fields with otherwise Itanium rules, as in MinGW. */
  readonly msBitFields?: boolean;
  /** gcc has the attributes `ms_struct` and `gcc_struct` only for x86 and POWER. */
  readonly gccReadsMsStruct?: boolean;
  /** That compiler packs to 8 by default, and has a rule of its own for aligned bases. */
  readonly isMsvcForArm64?: boolean;
  readonly unnamedBitFieldsAlignRecord?: boolean;
  readonly refusesBitFields?: boolean;
  /** A base keeps its tail padding if it is plain data as C++11 has it, and not as C++03 does. */
  readonly cpp11PlainData?: boolean;
  /** nvcc's device pass exempts a member with an alignment of its own from `#pragma pack`. */
  readonly alignedMembersEscapePack?: boolean;
  /** For a device whose code is C++. Its `system` is then that of its host. */
  readonly dialect?: Dialect;
  /** For a target that stands for one packing of a shader's structs. */
  readonly packing?: PackingName;
  /** What the build's flags change, for the files that are compiled with them. */
  readonly options?: AbiOptions;
  /** Beside those that follow from the table. A key may have parameters, as in `-D`. */
  readonly macros: Readonly<Record<string, string>>;
}

export function extent(sizeBytes: number, alignBytes: number = sizeBytes): Extent {
  return { sizeBits: sizeBytes * 8, alignBits: alignBytes * 8 };
}

export const commonScalars = {
  bool: extent(1),
  char: extent(1),
  short: extent(2),
  int: extent(4),
  half: extent(2),
  float: extent(4),
  double: extent(8),
} as const;

/** Macros that are all defined as 1. */
export function flags(names: string): Record<string, string> {
  return Object.fromEntries(names.split(" ").map((name) => [name, "1"]));
}
