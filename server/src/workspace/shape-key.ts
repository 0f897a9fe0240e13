import { hash } from "node:crypto";
import { ifCertain } from "../model/certainty";
import { cached } from "../model/collections";
import type { Measurer, RecordLayout } from "../model/layout";
import { elementOf } from "../model/types";

const keys = new WeakMap<RecordLayout, string>();

/**
 * Equal for two layouts of one record that hold the same kinds of value at the same places. It is a hash, since a record
 * may hold another many times over at every depth.
 */
export function shapeKeyOf(layout: RecordLayout, measurer: Measurer): string {
  return cached(keys, layout, () => {
    const members = measurer.membersOf(layout.record).map(({ name, offsetBits, sizeBits, field }) => {
      const element = elementOf(field.type);
      const inner =
        element.kind === "record" ? ifCertain(() => shapeKeyOf(measurer.layoutOf(element), measurer)) : element.kind;
      return `${name} ${offsetBits} ${field.widthBits ?? sizeBits} ${inner}`;
    });
    return hash("sha1", `${layout.sizeBits} ${layout.alignBits} ${members}`);
  });
}
