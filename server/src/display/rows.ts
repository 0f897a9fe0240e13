import type { Member } from "../model/layout";
import type { RecordType } from "../model/types";

const ROW_BITS = 128;

/** Whether a record lies in a constant buffer's 16-byte rows. */
export function hasRows({ packing }: RecordType): boolean {
  return packing === "cbuffer packing" || packing === "relaxed std140";
}

/** The rows that a member takes, as `packoffset` counts them: `c1`, `c1.zw` or `c2-c5`. */
export function rowsOf({ offsetBits, sizeBits }: Member): string {
  const lastBit = offsetBits + Math.max(sizeBits, 1) - 1;
  const [first, last] = [offsetBits, lastBit].map((bits) => Math.floor(bits / ROW_BITS));
  if (first !== last) return `c${first}-c${last}`;
  const laneOf = (bits: number): number => Math.floor((bits % ROW_BITS) / 32);
  const lanes = "xyzw".slice(laneOf(offsetBits), laneOf(lastBit) + 1);
  return lanes.length === 4 ? `c${first}` : `c${first}.${lanes}`;
}
