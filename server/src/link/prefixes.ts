import type { Crossing, Use } from "../apis/c-family/device/crossings";
import type { Reach } from "../apis/c-family/device/kernel-use";
import { isAccess } from "../apis/c-family/mentions";
import type { SlotUses } from "../apis/c-family/slot-uses";
import type { Token } from "../model/token";
import type { View } from "../workspace/view";
import type { Divergence } from "./compare/compare";
import { membersIn, type Shape } from "./compare/shape";
import type { Harm } from "./harm";

interface Difference {
  readonly divergence: Divergence;
  readonly host: Shape;
  readonly device: Shape;
  readonly crossing: Crossing;
  readonly reach: Reach;
}

/** The grade of a difference in size, where the kernels show that one record is meant as the start of the other. */
export function prefixHarmOf(difference: Difference, view: View, uses: SlotUses): Harm | undefined {
  const { divergence, device, crossing, reach } = difference;
  const isInBuffer = crossing.uses.length > 0 && crossing.uses.every(({ parameter }) => parameter.space !== "value");
  if (divergence.kind !== "size" || !isInBuffer || crossing.holders.length > 0) return undefined;
  const [first] = membersIn(device);
  if (reach !== "array" && first && uses.isComparedWithSize(first.field))
    return { severity: "info", consequence: `The kernels ask '${first.name}' how much of the record is there.` };
  const followsAtOnce = divergence.host?.offsetBits === device.layout.sizeBits;
  if (reach === "array" && followsAtOnce && crossing.uses.every((use) => onlyStepsPast(use, view)))
    return { severity: "info", consequence: "The kernels read a single record, and the rest as data that follows it." };
  return undefined;
}

/** Whether a kernel uses its pointer only for members, and in `(T *)(header + 1)` or `(T *)&header[1]`. */
function onlyStepsPast({ parameter: { kernel, name }, cast }: Use, view: View): boolean {
  const tokens = cast ? undefined : view.bodyOf(kernel)?.tokens;
  const isPlain = ({ text }: Token, at: number, all: readonly Token[]): boolean => {
    if (text !== name || isAccess(all[at - 1]) || all[at + 1]?.text === "->") return true;
    const around = all.slice(Math.max(0, at - 3), at + 4).map((token, index) => (index === 3 ? "@" : token.text));
    return /^\*(\)|>)(\(@\+1\)|&@\[1\])$/.test(around.join(""));
  };
  return tokens?.every(isPlain) ?? false;
}
