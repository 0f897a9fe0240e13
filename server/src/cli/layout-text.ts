import { holesIn } from "../layout/padding";
import { describeAssumption, Unresolved } from "../model/certainty";
import { type Group, groupBy, unique } from "../model/collections";
import { endOf, type Member, type RecordLayout } from "../model/layout";
import { spanKey } from "../model/source";
import { countOf, listOf } from "../model/text";
import type { LayoutResult } from "../service";
import type { Listed } from "../workspace/listing";
import { problemLines, unreadFiles } from "./summary-text";
import { location, printable, type Style, table } from "./terminal";

/** The targets on which a record has one and the same layout. */
interface Column {
  readonly targets: readonly string[];
  readonly layout: RecordLayout;
  readonly members: readonly Member[];
}

export function layoutText(result: LayoutResult, style: Style): string[] {
  const types = [...groupBy(result.listed, ({ named }) => `${named.span.file.path} ${named.name}`).values()];
  // A tag and its typedef share one table, unless an attribute sets them apart.
  const tables = groupBy(types, (rows) => spanKey(rows[0].named.record.span) + rows.map(signatureOf).join());
  const unresolved = [...tables.values()].filter(([rows]) =>
    rows.some(({ layout }) => layout instanceof Unresolved),
  ).length;
  const targets = unique(result.listed.map(({ target }) => target.name));
  const found =
    tables.size > 0 ? `${countOf(tables.size, "type")} on ${countOf(targets.length, "target")}` : "No struct or union";
  const left = [...(unresolved > 0 ? [`${unresolved} unresolved`] : []), ...unreadFiles(result)];
  return [
    ...problemLines(result, style),
    ...[...tables.values()].flatMap((names) => [...typeLines(names, style), ""]),
    `${[`${found} in ${countOf(result.fileCount, "file")}`, ...left].join("; ")}.`,
  ];
}

function signatureOf({ layout, members }: Listed): string {
  if (layout instanceof Unresolved) return layout.reason;
  return [
    layout.sizeBits,
    layout.alignBits,
    ...members.map((member) => `${member.name} ${member.offsetBits} ${endOf(member)}`),
  ].join();
}

function typeLines(names: Group<Group<Listed>>, style: Style): string[] {
  const { colours } = style;
  const [rows, ...aliases] = names;
  const { named } = rows[0];
  const also = aliases.length > 0 ? ` (also ${listOf(aliases.map(([alias]) => alias.named.name))})` : "";
  const title = colours.bold(printable(`${named.record.isUnion ? "union" : "struct"} ${named.name}`)) + printable(also);
  const columns: Column[] = [];
  const notes: string[] = [];
  for (const same of groupBy(rows, signatureOf).values()) {
    const [{ layout, members }] = same;
    const targets = same.map(({ target }) => target.name);
    if (layout instanceof Unresolved)
      notes.push(`${colours.yellow("unresolved")} on ${listOf(targets)}: ${printable(layout.reason)}`);
    else columns.push({ targets, layout, members });
  }
  const assumed = unique(columns.flatMap(({ layout }) => layout.assumed.map(describeAssumption)));
  if (assumed.length > 0) notes.push(colours.dim(printable(`assumes that ${listOf(assumed)}`)));
  const body = columns.length > 0 ? [...columnLines(columns, style), ...notes] : notes;
  return [`${title}  ${colours.dim(location(named.span, style))}`, ...body.map((line) => `  ${line}`)];
}

function columnLines(columns: readonly Column[], { colours }: Style): string[] {
  const pair = (left: string | number, right: string | number): string =>
    `${String(left).padStart(8)} ${String(right).padStart(5)}`;
  const holes = columns.map(({ members, layout }) => holesIn(members, layout.sizeBits));
  const holeRow = (label: string, endIn: (column: Column) => number | undefined): string[][] => {
    const cells = columns.map((column, index) => {
      const at = holes[index]?.findIndex(({ offset, size }) => (offset + size) * 8 === endIn(column)) ?? -1;
      const [hole] = at < 0 ? [] : (holes[index]?.splice(at, 1) ?? []);
      return hole ? colours.yellow(pair(hole.offset, hole.size)) : "";
    });
    return cells.some(Boolean) ? [[colours.yellow(label), "", ...cells]] : [];
  };
  const padding = holes.map((each) => each.reduce((sum, { size }) => sum + size, 0));
  const byName = columns.map(({ members }) => new Map(members.map((member) => [member.name, member])));
  const memberRows = mergedNames(columns).flatMap((name) => {
    const members = byName.map((each) => each.get(name));
    const cells = members.map((member) => (member ? pair(...placeOf(member)) : pair("-", "-")));
    const type = unique(members.flatMap((member) => member?.field.typeText ?? [])).join(" | ");
    const holeBefore = holeRow("(hole)", (column) => members[columns.indexOf(column)]?.offsetBits);
    return [...holeBefore, [colours.cyan(printable(type)), printable(name), ...cells]];
  });
  const headingRows = Array.from({ length: Math.max(...columns.map(({ targets }) => targets.length)) }, (_, row) => [
    "",
    "",
    ...columns.map(({ targets }) => colours.bold(targets[row] ?? "")),
  ]);
  const total = (label: string, figureOf: (column: Column, index: number) => number): string[] => [
    colours.dim(label),
    "",
    ...columns.map((column, index) => String(figureOf(column, index))),
  ];
  const lines = table(
    [
      ...(columns.length > 1 ? headingRows : []),
      ["", "", ...columns.map(() => colours.dim(pair("offset", "size")))],
      ...memberRows,
      ...holeRow("(tail padding)", ({ layout }) => layout.sizeBits),
      total("size", ({ layout }) => layout.sizeBits / 8),
      total("alignment", ({ layout }) => layout.alignBits / 8),
      ...(padding.some(Boolean) ? [total("padding", (_, index) => padding[index] ?? 0)] : []),
    ],
    (column) => column >= 2,
  );
  return columns.length > 1 ? lines : [colours.dim(`on ${listOf(columns[0]?.targets ?? [])}`), ...lines];
}

/** A bit-field shows as `byte:bit` and its width. */
function placeOf({ offsetBits, sizeBits, field }: Member): [string | number, string | number] {
  if (field.widthBits === undefined) return [offsetBits / 8, sizeBits / 8];
  return [`${Math.floor(offsetBits / 8)}:${offsetBits % 8}`, `${field.widthBits}b`];
}

/** Every column's member names in one order, where conditionals give the targets different members. */
function mergedNames(columns: readonly Column[]): string[] {
  const names = columns[0]?.members.map(({ name }) => name) ?? [];
  const known = new Set(names);
  for (const { members } of columns) {
    members.forEach(({ name }, index) => {
      if (known.has(name)) return;
      known.add(name);
      names.splice(names.indexOf(members[index - 1]?.name ?? "") + 1, 0, name);
    });
  }
  return names;
}
