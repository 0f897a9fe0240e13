import { attempt, certain, ifCertain, mergeAssumptions, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { type Extent, endOf, type Measurer, type Member, type RecordLayout, roundUp } from "../../model/layout";
import type { PackingName, ShaderBlock, ShaderMember, ShaderStruct, ShaderType } from "../../model/shader";
import { countOf } from "../../model/text";
import type { ArrayType, RecordType, Type } from "../../model/types";
import { PACKINGS, type Packing, ROW_BITS } from "./packings";

/** What a type's layout depends on, beside the type. */
interface Rules {
  readonly packing: Packing;
  readonly isRowMajor: boolean;
}

/** A shader's type under some rules, as the type that C would have, with the room that it takes as a member. */
interface Laid extends Extent {
  readonly type: Type;
}

interface Placed {
  readonly layout: RecordLayout;
  readonly members: readonly Member[];
}

/** Offsets are 32-bit numbers in SPIR-V. */
const MOST_BITS = 2 ** 32 * 8;

/** Lays out shaders' blocks and structs, and presents them as the records that C has. A struct is one record for each packing. */
export class ShaderEngine implements Measurer {
  private readonly extents = new WeakMap<Type, Extent>();
  private readonly placers = new WeakMap<RecordType, () => Placed | Unresolved>();
  private readonly records = new WeakMap<ShaderStruct | ShaderBlock, Map<string, RecordType>>();

  recordOfBlock(block: ShaderBlock): RecordType {
    return this.recordOf(block, "", () => ({
      packing: PACKINGS[certain(block.packing)],
      isRowMajor: block.isRowMajor,
    }));
  }

  recordOfStruct(struct: ShaderStruct, packing: PackingName, isRowMajor = false): RecordType {
    return this.recordOf(struct, `${packing} ${isRowMajor}`, () => ({ packing: PACKINGS[packing], isRowMajor }));
  }

  /**
   * Some of a record's members as a block of their own, whose offsets count from `startBits`. That is how they lie
   * against a host's struct which fills only this part.
   */
  partOf(record: RecordType, members: readonly Member[], startBits: number): RecordType {
    const moved = members.map((member) => ({ ...member, offsetBits: member.offsetBits - startBits }));
    const fields = moved.map(({ field }) => field);
    const whole = this.layoutOf(record);
    const body = { fields, packed: false, assumed: whole.assumed };
    const part: RecordType = {
      ...record,
      isBlock: true,
      memberNames: () => moved.map(({ name }) => name),
      body: () => body,
    };
    const layout = { ...whole, record: part, placements: moved, sizeBits: lastEndOf(moved) };
    this.placers.set(part, () => ({ layout, members: moved }));
    return part;
  }

  extentOf(type: Type): Extent {
    if (type.kind === "record") return this.layoutOf(type);
    return certain(this.extents.get(type) ?? new Unresolved("it is no type of a block's"));
  }

  preferredAlignBits(type: Type): number {
    return this.extentOf(type).alignBits;
  }

  layoutOf(record: RecordType): RecordLayout {
    return this.placed(record).layout;
  }

  membersOf(record: RecordType): readonly Member[] {
    return this.placed(record).members;
  }

  private placed(record: RecordType): Placed {
    return certain(this.placers.get(record)?.() ?? new Unresolved(`'${record.name}' is no shader's type`));
  }

  private recordOf(declared: ShaderStruct | ShaderBlock, key: string, rules: () => Rules): RecordType {
    const make = (): RecordType => {
      let result: Placed | Unresolved | undefined;
      const placed = (): Placed | Unresolved => (result ??= attempt(() => this.place(declared, record, rules())));
      const record: RecordType = {
        kind: "record",
        name: declared.name,
        isUnion: false,
        isBlock: declared.kind === "block",
        packing: ifCertain(rules)?.packing.name ?? "unknown",
        span: declared.span,
        end: declared.end,
        memberNames: () => declared.memberNames.map(({ name }) => name),
        body: () => {
          const own = placed();
          if (own instanceof Unresolved) return own;
          return { fields: own.members.map(({ field }) => field), packed: false, assumed: own.layout.assumed };
        },
      };
      this.placers.set(record, placed);
      return record;
    };
    return cached(
      cached(this.records, declared, () => new Map()),
      key,
      make,
    );
  }

  private place(declared: ShaderStruct | ShaderBlock, record: RecordType, rules: Rules): Placed {
    const body = certain(declared.body());
    const members: Member[] = [];
    let endBits = 0;
    for (const [index, each] of body.members.entries()) {
      const startBits = rules.packing.startsRow?.(declared, body.members[index - 1], each) ? ROW_BITS : 1;
      const member = this.memberAfter(roundUp(endBits, startBits), each, rules);
      const { type } = member.field;
      endBits = endOf(member);
      if (endBits > MOST_BITS) throw new Unresolved(`'${declared.name}' is larger than 4 GiB`);
      // A base comes first, so its members keep their offsets.
      if (each.isBase && type.kind === "record" && member.offsetBits === 0) members.push(...this.membersOf(type));
      else members.push(member);
    }
    const alignBits = members.reduce((most, each) => Math.max(most, each.alignBits), rules.packing.aggregateAlignBits);
    const sizeBits =
      record.isBlock || rules.packing.endsAtLastMember ? lastEndOf(members) : roundUp(endBits, alignBits);
    const assumed = mergeAssumptions(declared.assumed, body.assumed);
    const layout = { record, placements: members, sizeBits, alignBits, requiredAlignBits: 8, assumed };
    return { layout, members };
  }

  private memberAfter(endBits: number, member: ShaderMember, { packing, isRowMajor }: Rules): Member {
    const { name, span, typeText, offsetBits: givenBits, alignBits: askedBits = 0 } = member;
    const laid = this.lay(member.type, { packing, isRowMajor: member.isRowMajor ?? isRowMajor });
    const scalarBits = member.type.kind === "vector" ? member.type.element.bits : undefined;
    const mayShareRow = scalarBits !== undefined && scalarBits <= (packing.rowScalarBits ?? 0);
    const leastBits = mayShareRow ? scalarBits : laid.alignBits;
    if (givenBits !== undefined && givenBits % leastBits !== 0)
      throw new Unresolved(`the offset of '${name}' is no multiple of its alignment, ${leastBits / 8}`);
    const alignBits = Math.max(laid.alignBits, askedBits);
    let offsetBits = roundUp(givenBits ?? endBits, Math.max(leastBits, askedBits));
    let cause = `under ${packing.name} '${typeText}' aligns to ${Math.max(leastBits, askedBits) / 8}`;
    if (mayShareRow && givenBits === undefined && crossesRow(offsetBits, laid.sizeBits)) {
      offsetBits = roundUp(offsetBits, ROW_BITS);
      cause = `under ${packing.name} '${typeText}' may not cross a 16-byte row`;
    }
    if (askedBits > laid.alignBits) cause = `'align' aligns it to ${alignBits / 8}`;
    if (offsetBits === givenBits) cause = `'${packing.offsetWord ?? "offset"}' puts it at ${offsetBits / 8}`;
    return {
      name,
      field: { name, type: laid.type, typeText, span, packed: false },
      offsetBits,
      sizeBits: laid.sizeBits,
      alignBits,
      rule: offsetBits === givenBits ? "offset" : "type",
      cause,
      sizeCause: this.causeOfSize(name, laid, packing),
    };
  }

  /** Where the packing makes a member longer than its contents. */
  private causeOfSize(name: string, { type, sizeBits }: Laid, packing: Packing): string | undefined {
    const takes = (what: string, bits: number): string =>
      `under ${packing.name} ${what} takes ${countOf(bits / 8, "byte")}`;
    if (type.kind === "record")
      return lastEndOf(this.membersOf(type)) < sizeBits ? takes(`'${name}'`, sizeBits) : undefined;
    for (let array: Type = type; array.kind === "array"; array = array.element) {
      const { element, strideBits = 0, matrixOf = "element" } = array;
      const usedBits = element.kind === "record" ? lastEndOf(this.membersOf(element)) : this.extentOf(element).sizeBits;
      if (usedBits < strideBits) return takes(`each ${matrixOf} of '${name}'`, strideBits);
    }
    return undefined;
  }

  private lay(type: ShaderType, rules: Rules): Laid {
    const { packing, isRowMajor } = rules;
    switch (type.kind) {
      case "scalar":
        return this.noted(type.number, type.bits, type.bits);
      case "vector": {
        const { element, count } = type;
        const vector: Type = { kind: "vector", element: this.lay(element, rules).type, count };
        return this.noted(vector, element.bits * count, packing.vectorAlignBits(element.bits, count));
      }
      case "matrix": {
        if (packing.endsAtLastMember && type.element.number.name === "bool")
          throw new Unresolved("fxc and DXC disagree on a matrix of 'bool' in a constant buffer");
        const [count, length] = isRowMajor ? [type.rows, type.columns] : [type.columns, type.rows];
        const vector = this.lay({ kind: "vector", element: type.element, count: length }, rules);
        return this.repeated(vector, packing, { count, matrixOf: isRowMajor ? "row" : "column" });
      }
      case "array": {
        const { count, isSpecialised } = type;
        return this.repeated(this.lay(type.element, rules), packing, { count, isSpecialised });
      }
      case "struct": {
        const record = this.recordOfStruct(type, packing.name, isRowMajor);
        const { layout, members } = this.placed(record);
        const sizeBits = packing.keepsTailPadding ? layout.sizeBits : lastEndOf(members);
        return { type: record, sizeBits, alignBits: layout.alignBits };
      }
    }
  }

  private repeated(element: Laid, packing: Packing, own: Omit<ArrayType, "kind" | "element">): Laid {
    const alignBits = Math.max(element.alignBits, packing.aggregateAlignBits);
    const strideBits = roundUp(element.sizeBits, alignBits);
    const lastBits = packing.keepsTailPadding ? strideBits : element.sizeBits;
    const sizeBits = own.count === undefined ? 0 : strideBits * (own.count - 1) + lastBits;
    return this.noted({ kind: "array", element: element.type, strideBits, ...own }, sizeBits, alignBits);
  }

  private noted(type: Type, sizeBits: number, alignBits: number): Laid {
    const laid = { type, sizeBits, alignBits };
    this.extents.set(type, laid);
    return laid;
  }
}

function crossesRow(offsetBits: number, sizeBits: number): boolean {
  const intoRow = offsetBits % ROW_BITS;
  return intoRow > 0 && intoRow + sizeBits > ROW_BITS;
}

/** Offsets may run backwards, so the member that is declared last need not end last. */
function lastEndOf(members: readonly Member[]): number {
  return members.reduce((end, member) => Math.max(end, endOf(member)), 0);
}
