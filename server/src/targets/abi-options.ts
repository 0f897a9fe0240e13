import type { Compiler } from "./compilers";
import { extent, type Target } from "./target";

/** What a compiler's flags change about its ABI. */
export interface AbiOptions {
  /** The compiler that the build's command names. Undefined where the build does not say, as with `cc`. */
  readonly compiler?: Compiler | undefined;
  /** The year of the C++ standard that `-std` names. */
  readonly cppStandard?: number | undefined;
  /** From `-stdlib`. */
  readonly cppLibrary?: string;
  /** From `-fpack-struct=N` or `/ZpN`. */
  readonly packBits?: number | undefined;
  /** From a bare `-fpack-struct`, which gcc takes as the `packed` attribute and clang as `#pragma pack(1)`. */
  readonly packsByAttribute?: boolean;
  readonly shortEnums?: boolean;
  readonly alignsDouble?: boolean;
  readonly msBitFields?: boolean;
  readonly charIsSigned?: boolean;
  /** A flag that changes layouts in a way that we do not model. */
  readonly unmodelled?: string;
}

export function withAbiOptions(target: Target, options: AbiOptions): Target {
  const { alignsDouble, msBitFields = target.msBitFields, charIsSigned = target.charIsSigned } = options;
  // gcc leaves `long double` as it is under -malign-double, and clang does not.
  const realigned = { double: extent(8), "long long": extent(8), "long double": undefined };
  const isRealigned = alignsDouble && target.scalars.double?.alignBits === 32;
  return {
    ...target,
    options,
    msBitFields,
    charIsSigned,
    scalars: { ...target.scalars, ...(isRealigned && realigned) },
  };
}
