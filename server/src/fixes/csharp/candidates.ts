import { type DotnetEngine, instanceBehind } from "../../layout/dotnet/engine";
import { isPadding } from "../../link/compare/leaves";
import { membersIn } from "../../link/compare/shape";
import type { Mismatch, Pair } from "../../link/pair";
import { unique, uniqueBy } from "../../model/collections";
import type { Edit, Fix } from "../../model/edit";
import { endOf, type Member, roundUp } from "../../model/layout";
import { listOf } from "../../model/text";
import { scopeIn } from "../../semantics/csharp/scope";
import { hasLayoutAttribute, type Storage, storageOf } from "../../semantics/csharp/storage";
import type { Instance } from "../../semantics/csharp/types";
import { isDotnet } from "../../targets/dotnet";
import { canEditBytes } from "../bytes";
import { withInteropNames, withStructLayout } from "./attribute-edits";
import { resizeFor, type Slot, slotsOf } from "./members";
import { type Gap, offsetEdits, paddingEdits } from "./placement";
import { StructRisks } from "./struct-risk";
import type { Surroundings } from "./surroundings";

/** A way to move the fields, once each has the right size. */
interface Move {
  readonly title?: string;
  readonly kind?: string;
  readonly options?: Readonly<Record<string, string | undefined>>;
  readonly edits?: readonly Edit[];
  readonly addsFields?: boolean;
  readonly placesFields?: boolean;
}

/** Ways to bring a C# struct into line with its twin, best first. None is verified yet. */
export function csharpFixes(pair: Pair, surroundings: Surroundings): Fix[] {
  if (pair.isOnlyPresumed) return [];
  const mismatch = pair.mismatches.find(({ blamed }) => !blamed);
  const type = mismatch && instanceBehind(mismatch.host.layout.record);
  // Other instances of a generic struct would change with it.
  if (!mismatch || !type || type.name.includes("<")) return [];
  const storage = storageOf(type);
  const engine = mismatch.host.measurer as DotnetEngine;
  const slots = slotsOf(mismatch, engine.arrangementOf(type).fields);
  if (slots.length !== storage.fields.length || storage.isInlineArray) return [];
  // Padding must not stand in for members that the struct lacks.
  const twins = slots.flatMap(({ twin }) => twin ?? []);
  const isCovered = (member: Member): boolean =>
    isPadding(member.name) || twins.some((twin) => twin.offsetBits < endOf(member) && member.offsetBits < endOf(twin));
  if (!membersIn(mismatch.device).every(isCovered)) return [];
  const resizes = slots.map((slot) => resizeFor(slot, engine.target.scheme === "marshal"));
  const sizes = slots.map(({ own }, index) => (resizes[index] ?? own).sizeBits / 8);
  const changes = resizes.filter((each) => each !== undefined);
  const charSet = changes.find((each) => each.charSet)?.charSet;
  const holder = slots[0]?.field.part ?? type.definition.parts[0];

  const moves = movesFor(mismatch, type, storage, slots, sizes);
  if (moves.length === 0) return [];
  const risks = new StructRisks(type, mismatch, slots, resizes, surroundings);
  // C# warns of a private field that is never used, unless its struct has a `[StructLayout]`.
  const needsLayout = !hasLayoutAttribute(type) && risks.builds.some(({ failsOnWarnings }) => failsOnWarnings);

  return moves.flatMap(
    ({ title, kind, options = {}, edits: moving = [], addsFields = false, placesFields = false }) => {
      const all = charSet ? { ...options, CharSet: `CharSet.${charSet}` } : options;
      const setsLayout = kind || Object.keys(all).length > 0 || (addsFields && needsLayout);
      const layout = setsLayout ? [withStructLayout(type.definition.parts, holder, kind, all)] : [];
      // Fields that are declared together share their attributes.
      const written = uniqueBy(
        [...layout, ...moving, ...changes.flatMap((each) => each.edits)],
        ({ span, text }) => `${span.offset} ${text}`,
      );
      const edits = withInteropNames(written, scopeIn(type, holder));
      if (edits.length === 0 || !edits.every((edit) => canEditBytes(edit) && edit.span.file === holder.file.file))
        return [];
      const titles = unique([...changes.map((each) => each.title), ...(title ? [title] : [])]);
      return { title: listOf(titles), edits, risk: risks.of({ edits, addsFields, placesFields }) };
    },
  );
}

function movesFor(
  { host, device }: Mismatch,
  type: Instance,
  storage: Storage,
  slots: readonly Slot[],
  sizes: readonly number[],
): Move[] {
  const size = device.layout.sizeBits / 8;
  const isIlgpu = isDotnet(device.target);
  const engine = host.measurer as DotnetEngine;
  const naturalAligns = slots.map(({ own }, index) =>
    sizes[index] === own.sizeBits / 8
      ? engine.extentOf(own.field.type).alignBits / 8
      : (slots[index]?.twin?.alignBits ?? 8) / 8,
  );
  /** Undefined if some field would lie beyond its twin. */
  const gapsUnder = (pack: number): { gaps: Gap[]; align: number } | undefined => {
    const gaps: Gap[] = [];
    let [end, align] = [0, 1];
    for (const [index, slot] of slots.entries()) {
      const own = Math.min(naturalAligns[index] ?? 1, pack || 128);
      // ILGPU's offsets follow the same source, so there the padding must spell out the runtime's.
      const wanted = isIlgpu ? roundUp(end, own) : (slot.twin?.offsetBits ?? roundUp(end, own) * 8) / 8;
      const natural = roundUp(end, isIlgpu ? (slot.twin?.alignBits ?? 8) / 8 : own);
      if (wanted < natural) return undefined;
      if (wanted > natural) gaps.push({ before: slot, from: end, to: wanted });
      [end, align] = [wanted + (sizes[index] ?? 0), Math.max(align, own)];
    }
    const total = isIlgpu ? roundUp(end, align) : size;
    const natural = roundUp(end, isIlgpu ? device.layout.alignBits / 8 : align);
    if (total < natural) return undefined;
    return { gaps: total > natural ? [...gaps, { before: undefined, from: end, to: total }] : gaps, align };
  };

  const explicit = (): Move[] => {
    const edits = offsetEdits(slots);
    const holdsAddress = slots.some(
      ({ field, own }) => own.field.type.kind === "pointer" || /^(nu?int|U?IntPtr)$/.test(field.typeText),
    );
    // Fixed offsets would be wrong for another width of address.
    if (!edits || isIlgpu || (holdsAddress && storage.kind !== "Explicit")) return [];
    if (slots.some(({ field: { syntax } }) => syntax.isShared && syntax.attributes.length > 0)) return [];
    const end = Math.max(...slots.map(({ twin }, index) => (twin?.offsetBits ?? 0) / 8 + (sizes[index] ?? 0)));
    const isSizeImplied =
      storage.size === 0 && roundUp(end, Math.min(Math.max(...naturalAligns), storage.pack || 128)) === size;
    const options = isSizeImplied || storage.size === size ? {} : { Size: String(size) };
    return [
      {
        title: "give each field its offset",
        kind: storage.kind === "Explicit" ? undefined : "Explicit",
        options,
        edits,
        placesFields: true,
      },
    ];
  };
  // Moving a field does not mend its size, but a vector of three lanes has an unused fourth.
  if (
    !isIlgpu &&
    slots.some(
      ({ twin }, index) =>
        twin &&
        twin.sizeBits / 8 !== sizes[index] &&
        twin.field.type.kind !== "vector" &&
        !/3$/.test(twin.field.typeText),
    )
  )
    return [];
  if (storage.kind === "Explicit") return [{}, ...explicit()];

  const moves: Move[] = storage.kind === "Auto" ? [{ title: "make it sequential", kind: "Sequential" }] : [];
  const theirAlign = device.layout.alignBits / 8;
  const capsAny = !isIlgpu && theirAlign < Math.max(...naturalAligns);
  for (const pack of unique([storage.pack, 0, ...(capsAny ? [theirAlign] : [])])) {
    const repack =
      pack === storage.pack
        ? undefined
        : {
            title: pack > 0 ? `set Pack to ${pack}` : "remove Pack",
            options: { Pack: pack > 0 ? String(pack) : undefined },
          };
    if (gapsUnder(pack)?.gaps.length === 0 || (pack === 0 && repack)) moves.push(repack ?? {});
  }
  const { gaps = [], align = 1 } = gapsUnder(storage.pack) ?? {};
  const [first] = gaps;
  if (first && !first.before && !isIlgpu)
    moves.push({ title: `set Size to ${first.to}`, options: { Size: String(first.to) } });
  const padding = first && paddingEdits(gaps, slots, type, align);
  const places = gaps.map(({ before }) => (before ? `before '${before.field.name}'` : "at the end"));
  return [
    ...moves,
    ...(first?.before || !first ? explicit() : []),
    ...(padding ? [{ title: `pad ${listOf(places)}`, edits: padding, addsFields: true }] : []),
  ];
}
