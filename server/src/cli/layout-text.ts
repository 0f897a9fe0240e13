import { assumedClauses } from "../display/assumptions";
import { certainStarts } from "../display/certain-start";
import { columnsOf, signatureOf } from "../display/columns";
import { layoutTable } from "../display/layout-table";
import { printable } from "../display/table";
import { Unresolved } from "../model/certainty";
import { type Group, groupBy, unique } from "../model/collections";
import { spanKey } from "../model/source";
import { countOf, listOf } from "../model/text";
import type { LayoutResult } from "../request";
import { describeInstalled } from "../workspace/installed-headers";
import type { Listed } from "../workspace/listing";
import { problemLines, unreadFiles } from "./summary-text";
import { location, type Style } from "./terminal";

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

function typeLines(names: Group<Group<Listed>>, style: Style): string[] {
  const { colours } = style;
  const [rows, ...aliases] = names;
  const { named } = rows[0];
  const also = aliases.length > 0 ? ` (also ${listOf(aliases.map(([alias]) => alias.named.name))})` : "";
  const keyword = named.record.isBlock ? "block" : "struct";
  const title = colours.bold(printable(`${named.record.isUnion ? "union" : keyword} ${named.name}`)) + printable(also);
  const { columns, failures } = columnsOf(rows);
  const notes = failures.map(
    ({ targets, reason }) => `${colours.yellow("unresolved")} on ${listOf(targets)}: ${printable(reason)}`,
  );
  notes.push(...certainStarts(rows, "decimal").map((clause) => printable(`certain ${clause}`)));
  const installed = rows.find((row) => row.installed)?.installed;
  if (installed)
    notes.push(printable(`${describeInstalled(installed)}; add that to "libraryPaths" in structlens.json`));
  const assumed = assumedClauses(columns.flatMap(({ layout }) => layout.assumed));
  notes.push(...assumed.map((clause) => colours.dim(printable(`assumes that ${clause}`))));
  const scope = columns.length === 1 ? columns.map(({ targets }) => colours.dim(`on ${listOf(targets)}`)) : [];
  const body = [...scope, ...(columns.length > 0 ? layoutTable(columns, { colours }) : []), ...notes];
  return [`${title}  ${colours.dim(location(named.span, style))}`, ...body.map((line) => `  ${line}`)];
}
