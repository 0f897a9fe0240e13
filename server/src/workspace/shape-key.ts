import { hash } from "node:crypto";
import { ifCertain } from "../model/certainty";
import { cached } from "../model/collections";
import type { Measurer, RecordLayout } from "../model/layout";
import { elementOf } from "../model/types";

/** Equal for two layouts of one record that hold the same kinds of value at the same places. */
export function shapeKeyOf(layout: RecordLayout, measurer: Measurer): string {
  const members = measurer.membersOf(layout.record).map(({ name, offsetBits, sizeBits, field }) => {
    const element = elementOf(field.type);
    const inner =
      element.kind === "record" ? ifCertain(() => keyOfHeld(measurer.layoutOf(element), measurer)) : element.kind;
    return `${name} ${offsetBits} ${field.widthBits ?? sizeBits} ${inner}`;
  });
  return `${layout.sizeBits} ${layout.alignBits} ${members}`;
}

const heldKeys = new WeakMap<RecordLayout, string>();

/** Kept short, since a record may hold another many times over at every depth. */
function keyOfHeld(layout: RecordLayout, measurer: Measurer): string {
  return cached(heldKeys, layout, () => hash("sha1", shapeKeyOf(layout, measurer)));
}
