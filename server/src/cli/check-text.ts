import { printable, table } from "../display/table";
import { groupLabel } from "../display/target-groups";
import { holesIn } from "../layout/padding";
import { groupBy, unique } from "../model/collections";
import { type Fix, isSafe } from "../model/edit";
import { type Exhibit, type Finding, SEVERITY_RANK, type Severity } from "../model/finding";
import type { Span } from "../model/source";
import { countOf, listOf } from "../model/text";
import { unreported } from "../policy/unread-source";
import type { CheckResult, FixResult } from "../request";
import { placeOf } from "./json";
import { coverageSentence, narrowHostLines, noMismatch, problemLines } from "./summary-text";
import { type Colours, location, type Style } from "./terminal";
import { uncheckedLines } from "./unchecked-text";

const EXCERPT_COLUMNS = 120;
const RELATED_SHOWN = 4;
/** For each cause. */
const UNCHECKED_SHOWN = 3;
/** Rows of the two layouts shown on each side of the divergence. */
const CONTEXT_ROWS = 6;

const paintFor = (severity: Severity, colours: Colours): ((text: string) => string) =>
  ({ error: colours.red, warning: colours.yellow, info: colours.cyan, hint: colours.cyan })[severity];

export function checkText(result: CheckResult | FixResult, style: Style): string[] {
  // The worst come last, where a terminal leaves them in view.
  const findings = result.findings.toSorted((a, b) => SEVERITY_RANK[a.severity] - SEVERITY_RANK[b.severity]);
  const checked = unique(result.boundary.pairs.flatMap(({ targets }) => Array.from(targets, ({ name }) => name)));
  const counts = Array.from(
    groupBy(findings.toReversed(), ({ severity }) => severity),
    ([severity, { length }]) =>
      paintFor(severity, style.colours)(countOf(length, severity === "info" ? "note" : severity)),
  );
  const verdict = counts.length > 0 ? `${style.colours.bold(listOf(counts))}. ` : noMismatch(result);
  return [
    ...problemLines({ problems: unreported(result.problems, findings) }, style),
    ...uncheckedLines(result.boundary.account, UNCHECKED_SHOWN, style),
    ...("applied" in result ? appliedLines(result, style) : []),
    ...findings.flatMap((finding) => [
      ...findingLines(finding, checked, style),
      ...helpLines(result.fixes.get(finding), style),
      "",
    ]),
    ...narrowHostLines(result),
    verdict + coverageSentence(result) + baselineSentence(result),
  ];
}

function baselineSentence({ baseline }: CheckResult): string {
  if (!baseline) return "";
  const gone =
    baseline.gone > 0 ? `, and lists ${baseline.gone} that no longer occur${baseline.gone === 1 ? "s" : ""}` : "";
  return ` The baseline hides ${countOf(baseline.hidden, "finding")}${gone}.`;
}

function helpFor(fix: Fix): string {
  return isSafe(fix) ? `--fix will ${fix.title}` : `--fix --unsafe-fixes would ${fix.title}, but ${fix.risk}`;
}

function helpLines(fix: Fix | undefined, { colours }: Style): string[] {
  return fix ? ["", `   ${colours.blue("=")} ${printable(helpFor(fix))}`] : [];
}

/** For each edit that was not made because it is unsafe, the use that stands in its way. */
export function heldBackLines({ fixes }: CheckResult, cwd: string): string[] {
  return [...fixes].flatMap(([{ span }, fix]) => {
    const { file, line } = placeOf(span, cwd);
    return isSafe(fix) ? [] : `${file}:${line}: held back: --unsafe-fixes would ${fix.title}, but ${fix.risk}`;
  });
}

function appliedLines({ applied }: FixResult, style: Style): string[] {
  const lines = applied.map(({ finding, title, risk }) => {
    const what = risk === undefined ? title : `${title}, although ${risk}`;
    return `${style.colours.green("fixed")} ${location(finding.span, style)}: ${printable(what)}`;
  });
  return lines.length > 0 ? [...lines, ""] : [];
}

function findingLines(
  { code, severity, span, message, related, exhibits }: Finding,
  checked: readonly string[],
  style: Style,
): string[] {
  const { colours } = style;
  const paint = paintFor(severity, colours);
  const heading = `${colours.bold(paint(`${severity}[${code}]`))}: ${colours.bold(printable(message))}`;
  if ((SEVERITY_RANK[severity] <= SEVERITY_RANK.info && !exhibits) || span.file.text === "")
    return [heading, `  ${colours.blue("-->")} ${location(span, style, true)}`];
  const [first, ...others] = related;
  return [
    heading,
    ...excerpt(span, "", paint, style),
    ...(first ? excerpt(first.span, first.message, colours.blue, style) : []),
    ...(exhibits ? ["", ...sideBySide(exhibits, checked, paint, colours).map((line) => `     ${line}`)] : []),
    ...(others.length > 0 ? [""] : []),
    ...others
      .slice(0, RELATED_SHOWN)
      .map((each) => `   ${colours.blue("=")} ${location(each.span, style)}: ${printable(each.message)}`),
    ...(others.length > RELATED_SHOWN
      ? [`   ${colours.blue("=")} and ${others.length - RELATED_SHOWN} more places, which --format json lists`]
      : []),
  ];
}

function excerpt(span: Span, label: string, paint: (text: string) => string, style: Style): string[] {
  const { blue } = style.colours;
  const { line, column } = span.file.positionAt(span.offset);
  const shown = (text: string): string => printable(text.replaceAll("\t", "    "));
  const text = span.file.lineText(line);
  const start = column > EXCERPT_COLUMNS - 20 ? column - 40 : 0;
  const marked = shown(text.slice(column - 1, Math.min(column - 1 + span.length, start + EXCERPT_COLUMNS)));
  const marker =
    " ".repeat(shown(text.slice(start, column - 1)).length) + paint("^".repeat(Math.max(marked.length, 1)));
  const gutter = " ".repeat(Math.max(String(line).length, 2));
  return [
    `${gutter}${blue("-->")} ${location(span, style, true)}`,
    `${blue(`${String(line).padStart(gutter.length)} |`)} ${shown(text.slice(start, start + EXCERPT_COLUMNS))}`.trimEnd(),
    `${gutter} ${blue("|")} ${marker}${label && ` ${paint(printable(label))}`}`,
  ];
}

interface Row {
  readonly offset: number;
  readonly text: string;
  readonly diverges: boolean;
}

/** The two layouts on one scale of offsets. */
function sideBySide(
  exhibits: readonly Exhibit[],
  checked: readonly string[],
  paint: (text: string) => string,
  colours: Colours,
): string[] {
  const sides = exhibits.map((exhibit) => groupBy(rowsOf(exhibit, paint, colours), ({ offset }) => offset));
  const offsets = unique(sides.flatMap((side) => [...side.keys()])).sort((a, b) => a - b);
  const rows = offsets.flatMap((offset) => {
    const cells = sides.map((side) => side.get(offset) ?? []);
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, index) => ({
      diverges: cells.some((cell) => cell[index]?.diverges),
      cells: [String(offset), ...cells.map((cell) => cell[index]?.text ?? "")],
    }));
  });
  const marked = rows.findIndex(({ diverges }) => diverges);
  const centre = marked < 0 ? rows.length : marked;
  const [from, to] = [Math.max(centre - CONTEXT_ROWS, 0), centre + CONTEXT_ROWS + 1];
  return table(
    [
      ["offset", ...exhibits.map((exhibit) => `  ${groupLabel(exhibit.targets, checked)}`)].map(colours.dim),
      ...(from > 0 ? [["..."]] : []),
      ...rows.slice(from, to).map(({ cells }) => cells),
      ...(to < rows.length ? [["..."]] : []),
      [
        colours.dim("size"),
        ...exhibits.map(({ layout }) => `  ${layout.sizeBits / 8} (align ${layout.alignBits / 8})`),
      ],
    ],
    (column) => column === 0,
  );
}

function rowsOf({ members, layout, diverging }: Exhibit, paint: (text: string) => string, colours: Colours): Row[] {
  const memberRows = members.map((member) => {
    const text = printable(`${member.name}: ${member.field.typeText}`);
    const diverges = member === diverging;
    return { offset: Math.floor(member.offsetBits / 8), text: diverges ? paint(`> ${text}`) : `  ${text}`, diverges };
  });
  const holeRows = holesIn(members, layout.sizeBits).map(({ offset, size }) => ({
    offset,
    text: colours.dim(`  (${countOf(size, "byte")} of padding)`),
    diverges: false,
  }));
  return [...memberRows, ...holeRows];
}
