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

/** `data[]`, `data[0]` and `data[1]` all mean that more follows. */
export function endsOpen(shape: Shape): boolean {
  const last = membersIn(shape).at(-1);
  const type = last && withoutAliases(last.field.type);
  return type?.kind === "array" && (type.count ?? 0) <= 1;
}

export function shapeOf(record: RecordType, { measurer }: Shape): Shape {
  return { layout: measurer.layoutOf(record), measurer };
}

const fingerprints = new WeakMap<RecordType, string>();
const namelessFingerprints = new WeakMap<RecordType, string>();

/** Equal for two records with the same members, of the same kinds, in the same places. */
export function fingerprintOf({ layout, measurer }: Shape): string {
  return describe(layout.record, measurer, true);
}

/** Equal for two types with the same kinds of scalar in the same places, whatever their members are called. */
export function contentsOf(type: Type, measurer: Measurer): string {
  return describe(type, measurer, false);
}

function describe(type: Type, measurer: Measurer, withNames: boolean): string {
  const bare = withoutAliases(type);
  if ("element" in bare) {
    const stride = bare.kind === "array" && bare.strideBits ? `/${bare.strideBits}` : "";
    return `${describe(bare.element, measurer, withNames)}*${"count" in bare ? bare.count : bare.kind}${stride}`;
  }
  if (bare.kind !== "record") return bare.kind + measurer.extentOf(bare).sizeBits;
  return cached(withNames ? fingerprints : namelessFingerprints, bare, () => {
    const members = measurer
      .membersOf(bare)
      .map(
        (member) =>
          `${withNames ? member.name : ""}@${member.offsetBits}-${endOf(member)} ${describe(member.field.type, measurer, withNames)}`,
      );
    // Hashed, or records that each hold the one before twice would double in length.
    return createHash("sha1")
      .update(`${measurer.layoutOf(bare).sizeBits}: ${members.join()}`)
      .digest("base64");
  });
}
