import type { Target } from "../targets/target";

/** Equal for two targets on which the same code nearly always computes the same sizes and offsets. */
export function dataModelOf({ family, pointerBits, scalars }: Target): string {
  return `${family} ${pointerBits} ${scalars.long?.sizeBits} ${scalars.double?.alignBits}`;
}
