import { nameOf } from "../../languages/csharp/syntax";
import { type Assumption, attempt, certain, mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Extent, Measurer, Member, RecordLayout } from "../../model/layout";
import { LIMITS } from "../../model/limits";
import type { Token } from "../../model/token";
import { type NamedRecord, type RecordType, recordIn, type Type } from "../../model/types";
import { type StoredField, slotsOf, storageOf } from "../../semantics/csharp/storage";
import type { CsType, Instance } from "../../semantics/csharp/types";
import { type DotnetTarget, inScheme, type Scheme } from "../../targets/dotnet";
import { ilgpuRules } from "./ilgpu";
import { intrinsicAlignment, platformScalar } from "./intrinsics";
import { managedRules } from "./managed";
import { marshalledRules } from "./marshalled";
import { type Item, packed } from "./placing";
import { type Arrangement, type Engine, type Rules, scalarItem } from "./scheme";

const RULES: Readonly<Record<Scheme, Rules>> = { managed: managedRules, marshal: marshalledRules, ilgpu: ilgpuRules };

const instances = new WeakMap<RecordType, Instance>();

/** The C# type behind a record, if it is one. */
export function instanceBehind(record: RecordType): Instance | undefined {
  return instances.get(record);
}

/** Sizes and places C# types for one target, and presents them as the records that every language shares. */
export class DotnetEngine implements Engine, Measurer {
  private readonly rules: Rules;
  private readonly records = new Map<Instance, RecordType>();
  private readonly arrangements = new Map<Instance, Arrangement | Unresolved>();
  private readonly layouts = new Map<RecordType, RecordLayout & { readonly placements: readonly Member[] }>();
  private readonly underWay = new Set<Instance>();

  constructor(
    readonly target: DotnetTarget,
    readonly runtime: number,
    readonly ilgpu: string,
    private readonly siblings = new Map<Scheme, DotnetEngine>(),
  ) {
    this.rules = RULES[target.scheme];
    siblings.set(target.scheme, this);
  }

  under(scheme: Scheme): DotnetEngine {
    const { target, runtime, ilgpu, siblings } = this;
    return siblings.get(scheme) ?? new DotnetEngine(inScheme(target, scheme), runtime, ilgpu, siblings);
  }

  itemOf(type: CsType): Item {
    return this.rules.itemOf(type, this);
  }

  named(type: Instance): NamedRecord {
    const record = this.recordOf(type);
    return { name: record.name, span: record.span, type: record, record, assumed: NO_ASSUMPTIONS };
  }

  recordOf(type: Instance): RecordType {
    return cached(this.records, type, () => {
      const slots = slotsOf(type.definition);
      const part = slots[0]?.part ?? type.definition.parts[0];
      const record: RecordType = {
        kind: "record",
        name: type.name,
        isUnion: false,
        span: part.name.span,
        end: (part.tokens.at(-1) as Token).span,
        memberNames: () => slots.map(({ syntax }) => nameOf(syntax.name)),
        body: () =>
          attempt(() => {
            const { placements, assumed } = this.layoutOf(record);
            return { fields: placements.map(({ field }) => field), packed: false, assumed };
          }),
      };
      instances.set(record, type);
      return record;
    });
  }

  arrangementOf(type: Instance): Arrangement {
    if (this.underWay.has(type)) throw new Unresolved(`'${type.name}' contains itself`);
    if (this.underWay.size >= LIMITS.nesting) throw new Unresolved(`structs nest more than ${LIMITS.nesting} deep`);
    const arrange = (): Arrangement | Unresolved => {
      this.underWay.add(type);
      const result = attempt(() => this.arrange(type));
      this.underWay.delete(type);
      return result;
    };
    return certain(cached(this.arrangements, type, arrange));
  }

  layoutOf(record: RecordType): RecordLayout & { readonly placements: readonly Member[] } {
    return cached(this.layouts, record, () => {
      const type = instances.get(record) as Instance;
      const { fields, items, offsets, size, align, causeOf, isAutomatic } = this.arrangementOf(type);
      const storage = storageOf(type);
      const pack = isAutomatic || this.target.scheme === "ilgpu" ? 0 : storage.pack;
      let assumed: readonly Assumption[] = storage.assumed;
      const placements = items.map((item, index): Member => {
        const held = recordIn(item.type);
        if (held) assumed = mergeAssumptions(assumed, this.layoutOf(held).assumed);
        const stored: StoredField | undefined = fields[index];
        const { name = "Value", typeText = type.name } = stored ?? {};
        return {
          name,
          field: { name, type: item.type, typeText, span: stored?.syntax.name.span ?? record.span, packed: false },
          offsetBits: (offsets[index] ?? 0) * 8,
          sizeBits: item.size * 8,
          alignBits: packed(item.align, pack) * 8,
          rule: "type",
          cause: causeOf?.(index),
        };
      });
      return { record, placements, sizeBits: size * 8, alignBits: align * 8, requiredAlignBits: 8, assumed };
    });
  }

  membersOf(record: RecordType): readonly Member[] {
    return this.layoutOf(record).placements;
  }

  extentOf(type: Type): Extent {
    if (type.kind === "record") return this.layoutOf(type);
    if (type.kind === "unknown") throw type.why;
    if (type.kind === "pointer") return { sizeBits: this.target.pointerBits, alignBits: this.target.pointerBits };
    if (type.kind === "array") {
      const { sizeBits, alignBits } = this.extentOf(type.element);
      return { sizeBits: sizeBits * (type.count ?? 0), alignBits };
    }
    const extent = type.kind === "integer" || type.kind === "float" ? this.target.scalars[type.name] : undefined;
    return extent ?? certain<Extent>(new Unresolved(`a ${type.kind} type has no size`));
  }

  preferredAlignBits(type: Type): number {
    return this.extentOf(type).alignBits;
  }

  private arrange(type: Instance): Arrangement {
    const scalar = platformScalar(type, this.target);
    if (scalar) {
      const item = scalarItem(scalar, this);
      return { fields: [], items: [item], offsets: [0], size: item.size, align: item.align };
    }
    const align = intrinsicAlignment(type, this);
    const arrangement = this.rules.arrange(type, storageOf(type), this);
    if (arrangement.size >= 2 ** 31) throw new Unresolved("it is larger than the 2 GiB that .NET allows");
    return align ? { ...arrangement, align } : arrangement;
  }
}
