import { attempt, certain, mergeAssumptions, Unresolved } from "../model/certainty";
import { type Extent, type RecordLayout, roundUp } from "../model/layout";
import { LIMITS } from "../model/limits";
import {
  type AliasType,
  type ArrayType,
  elementOf,
  type IntegerType,
  type MemberPointerType,
  type RecordBody,
  type RecordType,
  recordIn,
  type Type,
  withoutAliases,
} from "../model/types";
import type { Compiler } from "../targets/compilers";
import type { Target } from "../targets/target";
import { typeNeedsClang } from "./clang-extensions";
import { gccAlignBitsOnI386 } from "./gcc-i386";
import { itaniumRules } from "./itanium";
import { refuseTooManyBases } from "./members";
import { microsoftRules } from "./microsoft";
import { leftOpenOnWindows, refuseWhatNvccLeavesOpen } from "./nvcc";
import { blamingPackingFlag, underOptions } from "./options";
import type { MemberTypes, RuleSet } from "./rule-set";

const RULE_SETS: Readonly<Record<Target["family"], RuleSet>> = { itanium: itaniumRules, microsoft: microsoftRules };

const powerOfTwoFrom = (bits: number): number => 2 ** Math.ceil(Math.log2(Math.max(bits, 8)));

/** Sizes and places types as one compiler does for one target, remembering each record. */
export class CompilerModel implements MemberTypes {
  private readonly layouts = new WeakMap<RecordType, RecordLayout | Unresolved>();
  private readonly underWay = new Set<RecordType>();

  constructor(
    readonly target: Target,
    readonly compiler: Compiler,
  ) {}

  /** As a member of a record. */
  extentOf(type: Type): Extent {
    const own = this.ownExtentOf(type);
    const { kind } = elementOf(type);
    if (kind !== "record" && kind !== "vector") return own;
    const alignBits = gccAlignBitsOnI386(type, own.alignBits, this);
    return alignBits === own.alignBits ? own : { sizeBits: own.sizeBits, alignBits };
  }

  sizeBitsOf(type: Type): number {
    return this.ownExtentOf(type).sizeBits;
  }

  private ownExtentOf(type: Type): Extent {
    switch (type.kind) {
      case "integer":
      case "float": {
        const scalar = this.target.scalars[type.name] ?? certain<Extent>(this.noSuchScalar(type.name));
        return type.kind === "integer" && type.alignBits ? this.realigned(scalar, type) : scalar;
      }
      case "pointer": {
        const bits = type.bits ?? this.target.pointerBits;
        return { sizeBits: bits, alignBits: bits };
      }
      case "alias": {
        const aliased = this.ownExtentOf(type.aliased);
        return type.alignBits ? this.realigned(aliased, type) : aliased;
      }
      case "record":
        return this.layoutOf(type);
      case "member-pointer":
        return this.memberPointerExtent(type);
      case "array":
        return this.arrayExtent(type);
      case "vector": {
        const sizeBits = powerOfTwoFrom(this.extentOf(type.element).sizeBits * type.count);
        return { sizeBits, alignBits: Math.min(sizeBits, this.target.maxVectorAlignBits ?? sizeBits) };
      }
      case "complex": {
        const part = this.extentOf(type.element);
        return { sizeBits: part.sizeBits * 2, alignBits: part.alignBits };
      }
      case "atomic":
        return this.atomicExtent(this.extentOf(type.element));
      case "bit-int": {
        const alignBits = Math.min(powerOfTwoFrom(type.bits), this.target.maxBitIntAlignBits);
        return { sizeBits: roundUp(type.bits, alignBits), alignBits };
      }
      case "unknown":
        throw type.why;
      default:
        throw new Unresolved(`a ${type.kind} type has no size`);
    }
  }

  preferredAlignBits(type: Type): number {
    if (this.hasExplicitAlignment(type)) return this.extentOf(type).alignBits;
    const bare = withoutAliases(type);
    const holdsAtomics = bare.kind === "array" && withoutAliases(bare.element).kind === "atomic";
    if ((bare.kind === "array" && !holdsAtomics) || bare.kind === "complex")
      return this.preferredAlignBits(bare.element);
    const { sizeBits, alignBits } = this.ownExtentOf(bare);
    return (bare.kind === "integer" || bare.kind === "float") && sizeBits === 64 ? 64 : alignBits;
  }

  hasExplicitAlignment(type: Type): boolean {
    if (type.kind === "alias") return type.alignBits !== undefined || this.hasExplicitAlignment(type.aliased);
    if (type.kind === "integer") return type.alignBits !== undefined;
    if (type.kind === "array") return this.hasExplicitAlignment(type.element);
    return type.kind === "record" && certain(type.body()).alignBits !== undefined;
  }

  layoutOf(record: RecordType): RecordLayout {
    return certain(this.layouts.get(record) ?? this.arrangeAndKeep(record));
  }

  private arrangeAndKeep(record: RecordType): RecordLayout | Unresolved {
    const layout = attempt(() => this.arrangeOnce(record));
    this.layouts.set(record, layout);
    return layout;
  }

  private arrangeOnce(record: RecordType): RecordLayout {
    if (this.underWay.has(record)) throw new Unresolved(`'${record.name}' contains itself`);
    if (this.underWay.size >= LIMITS.nesting) throw new Unresolved(`records nest more than ${LIMITS.nesting} deep`);
    this.underWay.add(record);
    try {
      const written = certain(record.body());
      const body = underOptions(written, this);
      const layout = this.arrange(record, body);
      return body.maxFieldAlignBits === written.maxFieldAlignBits || written.gccPacking
        ? layout
        : blamingPackingFlag(layout);
    } finally {
      this.underWay.delete(record);
    }
  }

  private arrange(record: RecordType, body: RecordBody): RecordLayout {
    if (this.target.refusesBitFields && body.fields.some((field) => field.widthBits !== undefined)) {
      throw new Unresolved(`${this.target.name} has no bit-fields`);
    }
    if (body.cpp) refuseTooManyBases(record);
    const arrangement = RULE_SETS[this.target.family](record, body, this);
    if (this.target.dialect === "cuda") refuseWhatNvccLeavesOpen(record, body, arrangement, this);
    let assumed = body.assumed;
    const restOn = (held: RecordType | undefined): void => {
      if (held) assumed = mergeAssumptions(assumed, this.layoutOf(held).assumed);
    };
    for (const { type } of body.fields) restOn(recordIn(type));
    for (const base of body.cpp?.bases ?? []) restOn(base.record);
    const { placements, parts, sizeBits, alignBits, requiredAlignBits } = arrangement;
    return { record, placements, parts, sizeBits: exact(sizeBits, this.target), alignBits, requiredAlignBits, assumed };
  }

  /** The extent of a typedef or an enum that has an alignment of its own. Its size stays. */
  private realigned(plain: Extent, type: AliasType | IntegerType): Extent {
    const { sizeBits } = plain;
    const { alignBits = plain.alignBits } = type;
    if (this.compiler === "gcc") return { sizeBits, alignBits: type.gccAlignBits ?? alignBits };
    const onlyRaises = this.compiler === "msvc" && !type.hasGnuAttribute;
    return { sizeBits, alignBits: onlyRaises ? Math.max(alignBits, plain.alignBits) : alignBits };
  }

  private atomicExtent(plain: Extent): Extent {
    const { sizeBits, alignBits } = plain;
    if (this.compiler === "gcc") {
      // gcc never pads the type, and aligns it further only if it has the size of an integer.
      if (sizeBits > 128 || sizeBits !== powerOfTwoFrom(sizeBits)) return plain;
      return { sizeBits, alignBits: Math.max(alignBits, Math.min(sizeBits, this.target.defaultAlignBits)) };
    }
    if (sizeBits === 0) return { sizeBits: 8, alignBits };
    if (sizeBits > this.target.maxAtomicBits) return plain;
    return { sizeBits: powerOfTwoFrom(sizeBits), alignBits: powerOfTwoFrom(sizeBits) };
  }

  private memberPointerExtent({ isMethod, inheritance }: MemberPointerType): Extent {
    const { family, pointerBits, dialect } = this.target;
    if (family === "itanium") return { sizeBits: pointerBits * (isMethod ? 2 : 1), alignBits: pointerBits };
    if (dialect === "cuda") throw leftOpenOnWindows("a pointer to a member");
    // An address or an offset, and then an int for each adjustment that the class may need.
    const counts = isMethod
      ? { single: 0, multiple: 1, virtual: 2, unknown: 3 }
      : { single: 0, multiple: 0, virtual: 1, unknown: 2 };
    const adjustments = counts[inheritance()];
    const firstBits = isMethod ? pointerBits : 32;
    const sizeBits = firstBits + adjustments * 32;
    if (pointerBits === 32) return { sizeBits, alignBits: adjustments > 0 ? 64 : 32 };
    return { sizeBits: roundUp(sizeBits, firstBits), alignBits: firstBits };
  }

  private arrayExtent({ element, count }: ArrayType): Extent {
    const { sizeBits, alignBits } = this.elementExtent(element);
    const totalBits = exact(sizeBits * (count ?? 0), this.target);
    // An element's size need not be a multiple of its alignment. MSVC leaves the array unpadded then, and clang's
    // model of it does so only with 32-bit pointers.
    const unpadded = this.compiler === "msvc" && (this.target.pointerBits === 32 || !typeNeedsClang(element));
    return { sizeBits: unpadded ? totalBits : roundUp(totalBits, alignBits), alignBits };
  }

  /** gcc aligns an array of atomics as it would one of the plain type. */
  private elementExtent(element: Type): Extent {
    const bare = withoutAliases(element);
    if (this.compiler !== "gcc" || bare.kind !== "atomic") return this.ownExtentOf(element);
    return { sizeBits: this.extentOf(bare).sizeBits, alignBits: this.preferredAlignBits(bare.element) };
  }

  private noSuchScalar(name: string): Unresolved {
    const { name: target, side } = this.target;
    return new Unresolved(`'${name}' ${side === "device" ? "has no fixed size" : "does not exist"} on ${target}`);
  }
}

function exact(bits: number, { name, pointerBits }: Target): number {
  if (!Number.isSafeInteger(bits)) throw new Unresolved("the size is past the limit of 2^53 bits");
  if (bits / 8 >= 2 ** pointerBits) throw new Unresolved(`the size is more than ${name} can address`);
  return bits;
}
