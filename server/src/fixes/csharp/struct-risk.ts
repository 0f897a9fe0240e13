import { membersOf, simpleNameOf } from "../../languages/csharp/members";
import type { TypeDeclaration } from "../../languages/csharp/syntax";
import type { DotnetEngine } from "../../layout/dotnet/engine";
import type { Mismatch } from "../../link/pair";
import { ifCertain } from "../../model/certainty";
import type { Edit } from "../../model/edit";
import { slotsOf } from "../../semantics/csharp/storage";
import type { Definition, Instance } from "../../semantics/csharp/types";
import { fixedBufferRisk, lengthRisk } from "./array-risk";
import { type Build, buildsOf } from "./builds";
import { definitionRisk } from "./definition-risk";
import { type Resize, recodesOtherText, type Slot } from "./members";
import { riskAt } from "./risk";
import type { Surroundings } from "./surroundings";
import type { Place, Stretch } from "./uses/code";
import { codebaseOf } from "./uses/codebase";
import { factorsOf, lengthOf } from "./uses/constants";
import { typeAround, valueGivenAt } from "./uses/declarations";
import { NativeSide } from "./uses/native-side";
import { spanOf, Trace } from "./uses/trace";
import { trackType } from "./uses/types";
import { isFieldSet } from "./uses/variables";

/** What one candidate does to a struct, beyond the resizing that all share. */
export interface Change {
  readonly edits: readonly Edit[];
  readonly addsFields: boolean;
  /** Each field gets the offset of its twin. */
  readonly placesFields: boolean;
}

/** Finds what stands in the way of a change to one struct. The uses are searched once, for all candidates. */
export class StructRisks {
  readonly builds: readonly Build[];
  private readonly trace: Trace;
  private readonly start: Place;
  private readonly name: string;
  private readonly shared: string | undefined;

  constructor(
    private readonly type: Instance,
    private readonly mismatch: Mismatch,
    private readonly slots: readonly Slot[],
    private readonly resizes: readonly (Resize | undefined)[],
    surroundings: Surroundings,
  ) {
    const { name } = type.definition.parts[0];
    const codebase = codebaseOf(surroundings.workspace);
    this.name = `'${name.text}'`;
    this.builds = buildsOf(name.file, surroundings.workspace);
    this.start = codebase.placeOf(name);
    this.trace = new Trace(codebase, new NativeSide(mismatch, surroundings));
    const part = this.start.at >= 0 ? typeAround(this.start) : undefined;
    if (part) trackType(this.trace, part);
    else this.trace.depends(name.span, "defined otherwise in another build");
    this.trace.run(this.start);
    this.shared = this.sharedRisk();
  }

  of({ edits, addsFields, placesFields }: Change): string | undefined {
    const isTooOld =
      edits.some(({ text }) => text.includes("[field:")) && this.builds.some(({ language }) => language < 7.3);
    if (isTooOld) return riskAt("an attribute on a property's field needs C# 7.3", spanOf(this.start));
    return (
      this.shared ??
      this.overlapRisk(placesFields) ??
      (addsFields
        ? (this.useRisk("fields") ?? this.constructorRisk() ?? this.equalityRisk() ?? this.serialisationRisk())
        : undefined)
    );
  }

  private sharedRisk(): string | undefined {
    const { trace, slots, resizes } = this;
    const [own] = trace.types;
    return (
      (own && definitionRisk(own, trace)) ??
      this.useRisk("layout") ??
      this.literalSizeRisk() ??
      this.charSetRisk() ??
      slots.flatMap((slot, index) => lengthRisk(slot, resizes[index], trace.codebase) ?? [])[0] ??
      slots.flatMap((slot) => fixedBufferRisk(slot, slots, trace.codebase) ?? [])[0]
    );
  }

  private charSetRisk(): string | undefined {
    const charSet = this.resizes.find((each) => each?.charSet)?.charSet;
    const other = charSet && this.slots.find((slot) => recodesOtherText(slot, charSet, this.mismatch.device.measurer));
    return other
      ? riskAt(`'${other.field.name}' would change its encoding too`, other.field.syntax.name.span)
      : undefined;
  }

  private useRisk(on: "layout" | "fields" | "equality"): string | undefined {
    const found = this.trace.dependences.find((each) => each.on === on);
    return found && riskAt(`${this.name} is also ${found.how}`, found.span);
  }

  /** Native code leaves anything in padding, and the `Equals` that C# supplies compares private fields too. */
  private equalityRisk(): string | undefined {
    const hasOwn = this.type.definition.parts.flatMap(membersOf).some((each) => simpleNameOf(each) === "Equals");
    return hasOwn ? undefined : this.useRisk("equality");
  }

  private serialisationRisk(): string | undefined {
    const part = this.type.definition.parts.find(({ attributes }) =>
      attributes.some(({ name }) => name === "Serializable"),
    );
    return part && riskAt(`${this.name} may be serialised with its private fields`, part.name.span);
  }

  /** Before C# 11, a struct's constructor must assign every field, also those of a struct that it holds. */
  private constructorRisk(): string | undefined {
    const { builds, trace } = this;
    if (builds.length > 0 && builds.every(({ language }) => language >= 11)) return undefined;
    const [own] = trace.types;
    const found = [...trace.types]
      .filter(({ keyword }) => keyword === "struct")
      .flatMap((definition) => definition.parts.flatMap((part) => this.fillingConstructors(part, definition === own)));
    return found[0] && riskAt("before C# 11 a constructor would have to assign the padding", spanOf(found[0]));
  }

  private fillingConstructors(part: TypeDeclaration, isOwn: boolean): Place[] {
    const { codebase, valueNames } = this.trace;
    const constructors = codebase.functionsCalled(part.name.text).filter((each) => typeAround(each) === part);
    return constructors.filter(({ code, at }) => {
      const afterParameters = code.after(at + 1);
      if (code.text(afterParameters + 1) === "this") return false;
      const end = code.after(code.find(afterParameters, /^[{;]$/));
      const setsInner = (name: string): boolean =>
        code.occurrences(name).some((use) => at < use && use < end && isFieldSet({ code, at: use }));
      return isOwn || [...valueNames].some(setsInner);
    });
  }

  /** Fields that share bytes must go on sharing the same ones, and no others may start to. */
  private overlapRisk(placesFields: boolean): string | undefined {
    if (!placesFields && this.slots.every(({ field }) => field.offset === undefined)) return undefined;
    // The offsets hold in managed memory too, where a `char` or a reference may be larger than it is marshalled.
    const managed = (this.mismatch.host.measurer as DotnetEngine).under("managed");
    const extents = this.slots.map(({ own, twin, field }, index) => {
      const least = ifCertain(() => managed.extentOf(managed.itemOf(field.type).type).sizeBits) ?? 0;
      const size = Math.max(least, (this.resizes[index] ?? own).sizeBits);
      return {
        field,
        before: { start: own.offsetBits, size: Math.max(field.offset === undefined ? 0 : least, own.sizeBits) },
        after: { start: ((placesFields && twin) || own).offsetBits, size },
      };
    });
    type Extent = (typeof extents)[number]["before"];
    const sharing = (a: Extent, b: Extent): number | undefined =>
      a.start < b.start + b.size && b.start < a.start + a.size ? a.start - b.start : undefined;
    for (const [index, first] of extents.entries()) {
      const second = extents
        .slice(index + 1)
        .find(({ before, after }) => sharing(first.before, before) !== sharing(first.after, after));
      if (second)
        return riskAt(
          `'${first.field.name}' and '${second.field.name}' would overlap in another way`,
          second.field.syntax.name.span,
        );
    }
    return undefined;
  }

  /** A number that equals the old size, where native code may take it for one: beside the struct in a call, or in its first field. */
  private literalSizeRisk(): string | undefined {
    const { trace, mismatch } = this;
    if (mismatch.host.layout.sizeBits === mismatch.device.layout.sizeBits) return undefined;
    const engine = mismatch.host.measurer as DotnetEngine;
    const sizeOf = ({ parts, compilation }: Definition): number | undefined =>
      ifCertain(() => engine.layoutOf(engine.recordOf(compilation.instanceOf(parts[0]))).sizeBits / 8);
    const sizes = [...trace.types].map(sizeOf);
    const isOldSize = (number: Stretch, counts: readonly number[]): boolean =>
      !trace.isMeasured(number) &&
      factorsOf(number, trace.codebase).some(
        (each) => !counts.includes(each) && [1, ...counts].some((count) => sizes.includes(each / count)),
      );
    const inCalls = trace.nativeCalls.flatMap((args) => {
      // The length of an array in the same call is a count of structs, and its product with the size one of bytes.
      const counts = args.flatMap((each) => lengthOf(each, trace.codebase) ?? []);
      return args.filter((each) => isOldSize(each, counts));
    });
    const found = inCalls[0] ?? this.firstFieldValues().find((each) => isOldSize(each, []));
    return found && riskAt(`the old size of ${this.name} is written as a number`, spanOf(found));
  }

  private firstFieldValues(): Stretch[] {
    const { codebase, types } = this.trace;
    return [...types].flatMap((definition) => {
      const first = slotsOf(definition)[0]?.syntax;
      if (!first || /^(float|double)$/.test(first.typeText)) return [];
      const declaration = codebase.placeOf(first.name);
      return [declaration, ...codebase.usesOf(declaration)].flatMap((each) => valueGivenAt(each) ?? []);
    });
  }
}
