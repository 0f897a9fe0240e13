import { namesakesOf } from "../../link/compare/compare";
import { isPadding } from "../../link/compare/leaves";
import { membersIn } from "../../link/compare/shape";
import type { Mismatch } from "../../link/pair";
import { ifCertain } from "../../model/certainty";
import type { Edit } from "../../model/edit";
import type { Measurer, Member } from "../../model/layout";
import { elementOf, withoutAliases } from "../../model/types";
import type { StoredField } from "../../semantics/csharp/storage";
import { isNamed } from "../../semantics/csharp/types";
import { replacement, withAttribute } from "./attribute-edits";

/** A C# field with its place, and the member that it stands for on the other side. */
export interface Slot {
  readonly field: StoredField;
  readonly own: Member;
  readonly twin: Member | undefined;
}

/** A change of attributes or bounds. No member changes its type. */
export interface Resize {
  readonly title: string;
  readonly edits: readonly Edit[];
  readonly charSet?: string;
  readonly sizeBits: number;
  /** The number of elements before and after, where that changes. */
  readonly length?: { readonly from: number; readonly to: number };
}

/** By name, or by position where the two hold equally many. */
export function slotsOf({ host, device }: Mismatch, fields: readonly StoredField[]): Slot[] {
  const dataOf = (members: readonly Member[]): Member[] => members.filter(({ name }) => !isPadding(name));
  const [ours, theirs] = [dataOf(membersIn(host)), dataOf(membersIn(device))];
  const namesakes = namesakesOf(host, device);
  const taken = new Set(namesakes.values());
  return membersIn(host).flatMap((own, index) => {
    const placed = ours.length === theirs.length ? theirs[ours.indexOf(own)] : undefined;
    const field = fields[index];
    return field ? { field, own, twin: namesakes.get(own) ?? (placed && !taken.has(placed) ? placed : undefined) } : [];
  });
}

export function targetOf({ origin }: StoredField): string | undefined {
  return origin === "field" ? undefined : "field";
}

/** What gives a field the size of its twin. `isMarshalled` says whether the marshaller's attributes count. */
export function resizeFor({ field, own, twin }: Slot, isMarshalled: boolean): Resize | undefined {
  const { type, syntax, name } = field;
  if (!twin || twin.sizeBits === own.sizeBits || twin.field.widthBits !== undefined) return undefined;
  const { sizeBits } = twin;
  const marshalAs = (text: string, title: string): Resize | undefined =>
    isMarshalled
      ? { title, sizeBits, edits: [withAttribute(syntax, `MarshalAs(UnmanagedType.${text})`, targetOf(field))] }
      : undefined;
  const [ourCount, theirCount] = [elementCountOf(own), elementCountOf(twin)];

  if (ourCount === undefined || theirCount === undefined) {
    const choices: Record<string, string> = { bool8: "U1", bool32: "Bool", char8: "U1", char16: "U2" };
    const as = type.kind === "primitive" && ourCount === theirCount ? choices[type.name + sizeBits] : undefined;
    if (as) return marshalAs(as, `marshal '${name}' as ${as}`);
    const isText = isNamed(type, "System.String") && theirCount !== undefined && theirCount * 8 === sizeBits;
    return isText ? marshalAs(`ByValTStr, SizeConst = ${theirCount}`, `hold '${name}' in place`) : undefined;
  }
  const [ourBits, theirBits] = [own.sizeBits / ourCount, sizeBits / theirCount];
  if (ourBits === theirBits) {
    const written = syntax.bound ?? syntax.attributes.find((each) => each.name === "MarshalAs")?.named.get("SizeConst");
    // Code that fills the array would overrun a shorter fixed buffer.
    if (!written?.length || (syntax.bound && theirCount < ourCount)) return undefined;
    return {
      title: `give '${name}' ${theirCount} elements`,
      sizeBits,
      length: { from: ourCount, to: theirCount },
      edits: [replacement(written, String(theirCount))],
    };
  }
  if (!isMarshalled || ourCount !== theirCount || syntax.bound) return undefined;
  if (type.kind === "array" && type.element.kind === "primitive" && type.element.name === "bool" && theirBits === 8)
    return marshalAs(
      `ByValArray, SizeConst = ${ourCount}, ArraySubType = UnmanagedType.U1`,
      `marshal the elements of '${name}' as U1`,
    );
  const isText =
    isNamed(type, "System.String") ||
    (type.kind === "array" && type.element.kind === "primitive" && type.element.name === "char");
  const charSet = { 8: "Ansi", 16: "Unicode" }[theirBits];
  return isText && charSet ? { title: `set CharSet to ${charSet}`, sizeBits, edits: [], charSet } : undefined;
}

/** Whether a new `CharSet` would also change the text behind an address, which no layout shows, from one that native code expects. */
export function recodesOtherText({ field, twin }: Slot, charSet: string, native: Measurer): boolean {
  if (!isNamed(field.type, "System.String") || field.marshalAs) return false;
  const pointer = twin && withoutAliases(twin.field.type);
  if (pointer?.kind !== "pointer") return false;
  return ifCertain(() => native.extentOf(pointer.pointee()).sizeBits) !== (charSet === "Unicode" ? 16 : 8);
}

export function elementCountOf({ field }: Member): number | undefined {
  const type = withoutAliases(field.type);
  return type.kind === "array" && withoutAliases(type.element) === elementOf(type) && type.count
    ? type.count
    : undefined;
}
