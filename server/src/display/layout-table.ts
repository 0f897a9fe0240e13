import { createColors } from "picocolors";
import { unique } from "../model/collections";
import type { Member } from "../model/layout";
import { stridesOf } from "../model/types";
import { type Column, mergedNames, paddingOf } from "./columns";
import { type NumberStyle, numberIn } from "./numbers";
import { hasRows, rowsOf } from "./rows";
import { printable, table } from "./table";

export interface TableStyle {
  readonly colours?: ReturnType<typeof createColors>;
  readonly numbers?: NumberStyle;
  readonly mostMembers?: number;
  /** For a reader who has been given size and alignment already. */
  readonly omitsTotals?: boolean;
}

const STRIDE_LABELS = [
  ["stride", "(stride)"],
  ["matrixStride", "(matrix stride)"],
] as const;

type Cell = readonly [offset: string, size: string];

/** A record's members and holes, with a pair of offset and size for each column. */
export function layoutTable(columns: readonly Column[], style: TableStyle): string[] {
  const { colours = createColors(false), numbers = "decimal", mostMembers = Number.POSITIVE_INFINITY } = style;
  const number = (value: number): string => numberIn(numbers, value);
  const rows: { head: string[]; cells: (Cell | undefined)[]; paint?: (text: string) => string; mark?: string }[] = [];
  const columnsInRows = columns.map(({ layout }) => hasRows(layout.record));
  const marksRows = columnsInRows.includes(true);
  const unshown = columns.map(({ holes }) => new Map(holes.map((hole) => [(hole.offset + hole.size) * 8, hole])));
  const addHoles = (label: string, ends: readonly (number | undefined)[]): void => {
    const cells = ends.map((end = -1, index): Cell | undefined => {
      const hole = unshown[index]?.get(end);
      unshown[index]?.delete(end);
      return hole && [number(hole.offset), number(hole.size)];
    });
    if (cells.some(Boolean)) rows.push({ head: [colours.yellow(label), ""], cells, paint: colours.yellow });
  };

  rows.push({ head: ["", ""], cells: columns.map(() => ["offset", "size"]), paint: colours.dim, mark: "row" });
  const byName = columns.map(({ members }) => new Map(members.map((member) => [member.name, member])));
  const names = mergedNames(columns);
  for (const name of names.slice(0, mostMembers)) {
    const members = byName.map((each) => each.get(name));
    const type = unique(members.flatMap((member) => member?.field.typeText ?? [])).join(" | ");
    const starts = members.map((member) => member && member.offsetBits - (member.offsetBits % 8));
    addHoles("(hole)", starts);
    const cells = members.map((member): Cell => (member ? placeOf(member, numbers) : ["-", "-"]));
    const inRows = members.flatMap((member, at) => (member && columnsInRows[at] ? rowsOf(member) : []));
    rows.push({ head: [colours.cyan(printable(type)), printable(name)], cells, mark: unique(inRows).join(" | ") });
    const strides = members.map((member) => (member ? stridesOf(member.field.type) : {}));
    for (const [key, label] of STRIDE_LABELS) {
      const own = strides.map(({ [key]: bytes }): Cell | undefined => (bytes ? ["", number(bytes)] : undefined));
      if (own.some(Boolean)) rows.push({ head: ["", colours.dim(label)], cells: own, paint: colours.dim });
    }
  }
  if (names.length > mostMembers) rows.push({ head: [`(${names.length - mostMembers} more)`, ""], cells: [] });
  const ends = columns.map(({ layout }) => layout.sizeBits);
  addHoles("(tail padding)", ends);

  const widthOf = (part: 0 | 1, least: number): number =>
    rows.flatMap(({ cells }) => cells).reduce((most, cell) => Math.max(most, cell?.[part].length ?? 0), least);
  const [offsetWidth, sizeWidth] = [widthOf(0, 8), widthOf(1, 4) + 1];
  const body = rows.map(({ head, cells, paint = String, mark = "" }) => [
    ...head,
    ...cells.map((cell) => (cell ? paint(`${cell[0].padStart(offsetWidth)} ${cell[1].padStart(sizeWidth)}`) : "")),
    ...(marksRows && mark ? [colours.dim(mark)] : []),
  ]);
  const headingCount = columns.length > 1 ? Math.max(...columns.map(({ targets }) => targets.length)) : 0;
  const headings = Array.from({ length: headingCount }, (_, row) => [
    "",
    "",
    ...columns.map(({ targets }) => colours.bold(targets[row] ?? "")),
  ]);
  const total = (label: string, figureOf: (column: Column) => number): string[] => [
    colours.dim(label),
    "",
    ...columns.map((column) => number(figureOf(column))),
  ];
  const totals = [
    total("size", ({ layout }) => layout.sizeBits / 8),
    total("alignment", ({ layout }) => layout.alignBits / 8),
    ...(columns.some(paddingOf) ? [total("padding", paddingOf)] : []),
  ];
  return table(
    [...headings, ...body, ...(style.omitsTotals ? [] : totals)],
    (column) => column >= 2 && column < 2 + columns.length,
  );
}

/** A bit-field shows as `byte:bit` and its width. */
export function placeOf({ offsetBits, sizeBits, field }: Member, numbers: NumberStyle): Cell {
  const offset = numberIn(numbers, Math.floor(offsetBits / 8));
  if (field.widthBits === undefined) return [offset, numberIn(numbers, sizeBits / 8)];
  return [`${offset}:${offsetBits % 8}`, `${field.widthBits}b`];
}
