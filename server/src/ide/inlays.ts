import { type Answer, type Column, columnsApart, columnsOf } from "../display/columns";
import { placedHoles } from "../display/holes";
import { placeOf } from "../display/layout-table";
import { bytesIn, numberIn } from "../display/numbers";
import { groupLabel } from "../display/target-groups";
import { briefly, describeDivergence, worstFirst } from "../display/verdict";
import { Unresolved } from "../model/certainty";
import { groupBy, unique } from "../model/collections";
import type { Member } from "../model/layout";
import { type Span, spanKey } from "../model/source";
import { listOf } from "../model/text";
import { recordIn, stridesOf } from "../model/types";
import type { Defined, OpenFile } from "./open-file";
import type { Pairing } from "./pair-index";
import { isShared } from "./twins";

export interface Inlay {
  readonly at: Span;
  readonly label: string;
  readonly tooltip?: string | undefined;
  readonly isInFront?: boolean;
}

export const KEPT = "From before the last edits: the type cannot be laid out as it stands.";

/** The hints of one record. */
export function inlaysOf({ record, answers }: Defined, open: OpenFile): Inlay[] {
  const { padding, offsets, divergence } = open.settings.inlayHints;
  const writer = new InlayWriter(open, record.span);
  const own = (inner: readonly Answer[]): Inlay[] => {
    return [
      ...(offsets ? writer.offsets(columnsOf(inner).columns) : []),
      ...(padding ? writer.padding(columnsApart(inner)) : []),
      ...(padding ? writer.strides(columnsApart(inner)) : []),
      ...namelessIn(inner).flatMap(own),
    ];
  };
  return [...own(answers), ...(divergence ? writer.marks(open.shownPairingsOf(record)) : [])];
}

/** In `struct { ... } inner;` the inner record has no name to be listed under. */
function namelessIn(answers: readonly Answer[]): Answer[][] {
  const inner = answers.flatMap(({ target, measurer, layout }) => {
    const members = layout instanceof Unresolved ? [] : measurer.membersOf(layout.record);
    const records = unique(members.flatMap(({ field }) => recordIn(field.type) ?? []));
    return records
      .filter(({ name }) => name === "")
      .map((each) => ({ target, measurer, layout: measurer.layoutOf(each) }));
  });
  return [...groupBy(inner, ({ layout }) => spanKey(layout.record.span)).values()];
}

class InlayWriter {
  constructor(
    private readonly open: OpenFile,
    private readonly start: Span,
  ) {}

  offsets(columns: readonly Column[]): Inlay[] {
    const all = columns.flatMap(({ members, targets }) => members.map((member) => ({ member, targets })));
    return Array.from(groupBy(all, ({ member }) => member.name).values()).flatMap((same) => {
      const places = same.map(({ member }) => placeOf(member, this.open.settings.numbers));
      const part = (index: 0 | 1): string => unique(places.map((place) => place[index])).join(" | ");
      const lines = same.map(({ targets }, index) => `offset ${places[index]?.join(", size ")} on ${listOf(targets)}`);
      const [{ member }] = same;
      const hint = { label: `offset ${part(0)}, size ${part(1)}`, tooltip: lines.join("\n") };
      return this.isWrittenHere(member) ? { ...hint, at: endOfDeclarator(member.field.span) } : [];
    });
  }

  padding(columns: readonly Column[]): Inlay[] {
    const holes = columns.flatMap((column) =>
      placedHoles(column).flatMap((hole) => {
        const { targets, layout } = column;
        // A union's tail follows its widest member, which may be written anywhere.
        const previous = layout.record.isUnion && !hole.next ? column.members.at(-1) : hole.previous;
        return previous ? { ...hole, previous, targets } : [];
      }),
    );
    return Array.from(groupBy(holes, ({ previous }) => previous.name).values()).flatMap((here) => {
      const { numbers } = this.open.settings;
      const sizes = unique(here.map(({ size }) => size));
      const targets = here.flatMap((each) => each.targets);
      // Editors cut a long hint short, so where sizes differ only the tooltip names the targets.
      const amount = [
        ...sizes.slice(0, -1).map((size) => numberIn(numbers, size)),
        bytesIn(numbers, sizes.at(-1) ?? 0),
      ];
      const among = columns.flatMap((column) => column.targets);
      const scope = here.length < columns.length ? ` on ${groupLabel(targets, among)}` : "";
      const causes = Array.from(groupBy(here, ({ size, cause }) => `${size} ${cause}`).values(), (same) => {
        const [{ size, cause }] = same;
        return `${bytesIn(numbers, size)} on ${listOf(same.flatMap((each) => each.targets))}${cause ? `: ${cause}` : ""}.`;
      });
      const [{ previous, next }] = here;
      const hint = {
        label: `${amount.join(" | ")} of ${next ? "" : "tail "}padding${scope}`,
        tooltip: causes.join("\n"),
      };
      if (this.isWrittenHere(previous)) return { ...hint, at: endOfDeclarator(previous.field.span) };
      // After a base or a table pointer, the hole is shown in front of the first member.
      const start = next && this.isWrittenHere(next) ? next.field.written?.start.span : undefined;
      return start ? { ...hint, at: { ...start, length: 0 }, isInFront: true } : [];
    });
  }

  /** A shader's packing may pad each element of an array, or each column of a matrix. */
  strides(columns: readonly Column[]): Inlay[] {
    const members = columns.flatMap((column) => column.members);
    const padded = members.filter((each) => each.sizeCause && each.field.type.kind === "array");
    return Array.from(groupBy(padded, ({ name }) => name).values()).flatMap((same) => {
      const strides = same.map(({ field }) => stridesOf(field.type));
      const part = (key: "stride" | "matrixStride", label: string): string[] => {
        const values = unique(strides.flatMap((each) => each[key] ?? []));
        const numbers = values.map((value) => numberIn(this.open.settings.numbers, value));
        return values.length > 0 ? [`${label} ${numbers.join(" | ")}`] : [];
      };
      const label = [...part("stride", "stride"), ...part("matrixStride", "matrix stride")].join(", ");
      const tooltip = unique(same.map(({ sizeCause }) => sizeCause)).join("\n");
      return this.isWrittenHere(same[0]) ? { at: endOfDeclarator(same[0].field.span), label, tooltip } : [];
    });
  }

  /** Where the record first parts from its twin. */
  marks([pairing]: readonly Pairing[]): Inlay[] {
    const comparison = pairing && worstFirst(pairing.pair)[0];
    if (!pairing || !comparison?.divergence) return [];
    const { pair, side } = pairing;
    const sides = isShared(pairing) ? (["host", "device"] as const) : ([side === "host" ? "device" : "host"] as const);
    const clauses = sides.map((each) => briefly(pair, comparison, each, this.open.settings.numbers));
    const member = comparison.divergence[side];
    const written = this.open.now(member ? member.field.span : comparison[side].layout.record.end);
    if (written?.file !== this.open.file) return [];
    const tooltip = this.open.isStale(pair) ? KEPT : describeDivergence(pair);
    return [{ at: endOfDeclarator(written), label: `≠ ${clauses.join(", ")}`, tooltip }];
  }

  /** A member that is inherited, or written in another file, has its hints there. */
  private isWrittenHere({ field: { span, isImplicit } }: Member): boolean {
    const isInherited = span.file === this.start.file && span.offset < this.start.offset;
    return span.file === this.open.file && !isInherited && !isImplicit;
  }
}

/** After the `;` or `,` that follows a name, or at the end of the code on its line. */
function endOfDeclarator({ file, offset, length }: Span): Span {
  const rest = /^[^\r\n]{0,400}/.exec(file.text.slice(offset + length, offset + length + 400))?.[0] ?? "";
  const code = rest.split(/\/[/*]/, 1)[0] ?? "";
  let [end, depth] = [0, 0];
  for (; end < code.length; end++) {
    const character = code.charAt(end);
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character)) depth--;
    if (depth < 0) break;
    if (depth === 0 && ";,".includes(character)) return { file, offset: offset + length + end + 1, length: 0 };
  }
  return { file, offset: offset + length + code.slice(0, end).trimEnd().length, length: 0 };
}
