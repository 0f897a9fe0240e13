import { createHash } from "node:crypto";
import { cached } from "../../model/collections";
import { endOf, type Measurer, type Member, type RecordLayout } from "../../model/layout";
import { type RecordType, type Type, withoutAliases } from "../../model/types";

/** A record on one target. */
export interface Shape {
  readonly layout: RecordLayout;
  readonly measurer: Measurer;
}

export function membersIn({ layout, measurer }: Shape): readonly Member[] {
  return measurer.membersOf(layout.record);
}

export function shapeOf(record: RecordType, { measurer }: Shape): Shape {
  return { layout: measurer.layoutOf(record), measurer };
}

const fingerprints = new WeakMap<RecordType, string>();

/** Equal for two records with the same members, of the same kinds, in the same places. */
export function fingerprintOf({ layout: { record, sizeBits }, measurer }: Shape): string {
  const describe = (type: Type): string => {
    const bare = withoutAliases(type);
    if (bare.kind === "record") return `{${fingerprintOf({ layout: measurer.layoutOf(bare), measurer })}}`;
    if ("element" in bare) return `${describe(bare.element)}*${"count" in bare ? bare.count : bare.kind}`;
    return bare.kind + measurer.extentOf(bare).sizeBits;
  };
  return cached(fingerprints, record, () => {
    const members = measurer
      .membersOf(record)
      .map((member) => `${member.name}@${member.offsetBits}-${endOf(member)} ${describe(member.field.type)}`);
    // Hashed, or records that each hold the one before twice would double in length.
    return createHash("sha1").update(`${sizeBits}: ${members.join()}`).digest("base64");
  });
}
