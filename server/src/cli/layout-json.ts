import type * as Api from "../api";
import { holesIn } from "../layout/padding";
import { describeAssumption, Unresolved } from "../model/certainty";
import { cached, unique } from "../model/collections";
import { type Member, type RecordLayout, roundUp } from "../model/layout";
import type { SourceFile } from "../model/source";
import { stridesOf } from "../model/types";
import type { Listed } from "../workspace/listing";
import { displayPath } from "../workspace/paths";

const PIECE_LENGTH = 60_000;
const SHAPES_KEPT = 8;

/** The `layouts` and `unresolved` of a report, in pieces. They run to megabytes, and mostly repeat from target to target. */
export function* layoutListsJson(all: readonly Listed[], cwd: string): Generator<string> {
  const unresolved: Api.LayoutReport["unresolved"] = [];
  const paths = new Map<SourceFile, string>();
  const shapes = new ShapeTexts();
  const quotations = new Map<string, string>();
  const quoted = (text: string): string => cached(quotations, text, () => JSON.stringify(text));
  let piece = '"layouts":[';
  let separator = "";
  for (const listed of all) {
    const { named, target, layout } = listed;
    const { name, span } = named;
    const file = cached(paths, span.file, () => displayPath(span.file.path, cwd));
    const { line } = span.file.positionAt(span.offset);
    if (layout instanceof Unresolved) {
      const certain = listed.members.length > 0 ? { fields: listed.members.map(fieldJson) } : {};
      unresolved.push({ name, target: target.name, file, line, reason: layout.reason, ...certain });
      continue;
    }
    const place = `"name":${quoted(name)},"target":${quoted(target.name)},"file":${quoted(file)},"line":${line}`;
    const assumed =
      layout.assumed.length > 0 ? `,"assumed":${JSON.stringify(unique(layout.assumed.map(describeAssumption)))}` : "";
    piece += `${separator}{${place},${shapes.textOf(listed, layout)}${assumed}}`;
    separator = ",";
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield `${piece}],"unresolved":${JSON.stringify(unresolved)}`;
}

interface Shape {
  readonly members: readonly Member[];
  readonly layout: RecordLayout;
  readonly text: string;
}

/** The text of each record's size, fields and padding, made once for all the targets on which they are alike. */
class ShapeTexts {
  private readonly byOffset = new Map<number, Shape[]>();
  private latest: Shape | undefined;

  textOf({ members, named }: Listed, layout: RecordLayout): string {
    const { sizeBits, alignBits } = layout;
    // A typedef comes straight after its tag.
    if (this.latest?.layout === layout) return this.latest.text;
    const known = cached(this.byOffset, named.record.span.offset, () => []);
    const isSame = (each: Shape): boolean =>
      each.layout.sizeBits === sizeBits && each.layout.alignBits === alignBits && areAlike(each.members, members);
    const text = known.findLast(isSame)?.text ?? this.add(members, layout, known);
    this.latest = { members, layout, text };
    return text;
  }

  private add(members: readonly Member[], layout: RecordLayout, known: Shape[]): string {
    const { sizeBits, alignBits } = layout;
    const shape: Pick<Api.Layout, "size" | "align" | "fields" | "padding"> = {
      size: sizeBits / 8,
      align: alignBits / 8,
      fields: members.map(fieldJson),
      padding: holesIn(members, sizeBits),
    };
    const text = JSON.stringify(shape).slice(1, -1);
    if (known.push({ members, layout, text }) > SHAPES_KEPT) known.shift();
    return text;
  }
}

function areAlike(ours: readonly Member[], theirs: readonly Member[]): boolean {
  const isAlike = (a: Member, b: Member): boolean =>
    a.offsetBits === b.offsetBits &&
    a.sizeBits === b.sizeBits &&
    a.alignBits === b.alignBits &&
    a.name === b.name &&
    a.sizeCause === b.sizeCause &&
    (a.field === b.field || (a.field.typeText === b.field.typeText && a.field.widthBits === b.field.widthBits));
  return ours.length === theirs.length && ours.every((each, at) => isAlike(each, theirs[at] as Member));
}

function fieldJson({ name, field, offsetBits, sizeBits, alignBits }: Member): Api.Field {
  const { typeText, widthBits } = field;
  const common = { name, type: typeText, offset: offsetBits / 8, size: sizeBits / 8, align: alignBits / 8 };
  if (widthBits === undefined) return { ...common, ...stridesOf(field.type) };
  // A bit-field's offset is that of the aligned unit which holds it, or of its first byte where packing leaves none.
  const unitBits = roundUp(offsetBits + 1, alignBits) - alignBits;
  const fits = offsetBits + widthBits <= unitBits + sizeBits;
  return {
    ...common,
    offset: Math.floor((fits ? unitBits : offsetBits) / 8),
    bitOffset: offsetBits,
    bitWidth: widthBits,
  };
}
