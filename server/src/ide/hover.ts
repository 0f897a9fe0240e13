import { type Answer, columnsApart, columnsOf, type Failure, paddingOf } from "../display/columns";
import { placedHoles } from "../display/holes";
import { layoutTable, placeOf } from "../display/layout-table";
import { hasRows, rowsOf } from "../display/rows";
import { attempt, NO_ASSUMPTIONS, Unresolved } from "../model/certainty";
import type { Span } from "../model/source";
import { elementOf, type NamedRecord, namedRecordIn, type RecordType, stridesOf, withoutAliases } from "../model/types";
import type { Inspector, Subject } from "../workspace/inspector";
import { folderDecisions } from "./decisions";
import { type Figures, HoverText } from "./hover-text";
import { kernelHover } from "./kernel-hover";
import type { Markup } from "./markup";
import { answerFor, type OpenFile } from "./open-file";
import { templateHover } from "./template-hover";
import { twinLines } from "./twin-text";

type Found<Kind> = { readonly inspector: Inspector; readonly subject: Subject & { kind: Kind } };

const MOST_MEMBERS = 40;

export function hoverAt(open: OpenFile, offset: number, markup: Markup): { span: Span; text: string } | undefined {
  if (!open.settings.hover.enabled) return undefined;
  const text = new HoverText(markup, open.settings.numbers);
  const found = open.subjectsAt(offset);
  const [first] = found;
  if (!first) {
    const kernel = kernelHover(open, offset, text);
    return kernel && { span: kernel.span, text: kernel.paragraphs.join("\n\n") };
  }
  const alike = <Kind>(all: typeof found): Found<Kind>[] =>
    all.filter(({ subject }) => subject.kind === first.subject.kind) as Found<Kind>[];
  const paragraphs = {
    type: () => new Hover(open, text).type(alike(found)),
    member: () => new Hover(open, text).member(alike(found)),
    template: () => templateHover(alike<"template">(open.subjectsAt(offset, true)), text),
  }[first.subject.kind]();
  return paragraphs.length > 0 ? { span: first.subject.span, text: paragraphs.join("\n\n") } : undefined;
}

/** The record that a subject is, holds an array of, points to, or is a member of. */
export function recordOf(subject: Subject): NamedRecord | undefined {
  if (subject.kind === "member") return namedRecordIn(subject.record, NO_ASSUMPTIONS);
  if (subject.kind === "template") return undefined;
  const element = elementOf(subject.type);
  if (element.kind === "pointer" && subject.isMeasured) return undefined;
  return namedRecordIn(
    element.kind === "pointer" ? element.pointee() : subject.type,
    subject.assumed ?? NO_ASSUMPTIONS,
  );
}

function withCertainMembers(named: NamedRecord, inspector: Inspector): Answer {
  const answer = answerFor(named, inspector);
  return answer.layout instanceof Unresolved
    ? { ...answer, members: inspector.certainMembersOf?.(named) ?? [] }
    : answer;
}

class Hover {
  constructor(
    private readonly open: OpenFile,
    private readonly text: HoverText,
  ) {}

  type(found: readonly Found<"type">[]): string[] {
    const records = found.flatMap(({ inspector, subject }) => {
      const named = recordOf(subject);
      // The insides of `cl_float4` or `std::array` are ours, and no help to anyone.
      return named && !named.span.file.builtIn ? { named, answer: withCertainMembers(named, inspector) } : [];
    });
    const { type, typeText } = (found[0] as Found<"type">).subject;
    const named = records.length === found.length ? records[0]?.named : undefined;
    if (!named) return this.extent(typeText, found);
    const bare = withoutAliases(type);
    const title = this.text.name(named.name || typeText || "(unnamed)");
    const pointing = bare.kind === "pointer" ? `${bare.isReference ? "Refers" : "Points"} to ` : "";
    const answers = records.map(({ answer }) => answer);
    return [
      ...(bare.kind === "array" ? this.extent(typeText, found) : []),
      ...this.record(pointing + title, named.record, answers),
    ];
  }

  member(found: readonly Found<"member">[]): string[] {
    const { text } = this;
    const { name, record } = (found[0] as Found<"member">).subject;
    const answers = found.map(({ inspector, subject }) =>
      withCertainMembers(recordOf(subject) as NamedRecord, inspector),
    );
    const places = columnsApart(answers).flatMap((column) => {
      const member = column.members.find((each) => each.name === name);
      if (!member) return [];
      const holes = placedHoles(column).filter(({ previous, next }) => previous === member || next === member);
      return { column, member, holes, padding: holes.find(({ previous }) => previous === member)?.size ?? 0 };
    });
    if (places.length === 0 && columnsOf(answers).failures.length === 0) return [];
    const hasPadding = places.some(({ padding }) => padding > 0);
    const isInRows = places.some(({ column }) => hasRows(column.layout.record));
    const figures = places.map(({ column: { targets, layout }, member, padding }): Figures => {
      const [offset, size] = placeOf(member, text.numbers);
      const { stride, matrixStride } = stridesOf(member.field.type);
      const strides = { ...(stride && { stride }), ...(matrixStride && { "matrix stride": matrixStride }) };
      return {
        targets,
        values: {
          offset,
          size,
          align: member.alignBits / 8,
          ...strides,
          ...(isInRows && { row: hasRows(layout.record) ? rowsOf(member) : "-" }),
          ...(hasPadding && { "padding after": padding }),
        },
      };
    });
    const certain = answers.flatMap(({ target, members = [] }): Figures[] => {
      const member = members.find((each) => each.name === name);
      if (!member) return [];
      const [offset, size] = placeOf(member, text.numbers);
      // What follows the member may be unknown.
      const values = { offset, size, align: member.alignBits / 8, ...(hasPadding && { "padding after": "?" }) };
      return [{ targets: [target.name], values }];
    });
    const holder = record.name ? text.markup.code(record.name) : `its unnamed ${record.isUnion ? "union" : "struct"}`;
    return [
      ...text.figures(`${text.name(name)} in ${holder}`, [...figures, ...certain]),
      ...twinLines(this.open, record, name, text.markup),
      ...text.holes(places),
      ...this.closing(answers),
    ];
  }

  private record(title: string, record: RecordType, answers: readonly Answer[]): string[] {
    const { text } = this;
    const { columns } = columnsOf(answers);
    const summaries = (columns.length === 1 ? columns : []).map((column): Figures => {
      const { sizeBits, alignBits } = column.layout;
      return {
        targets: column.targets,
        values: { size: sizeBits / 8, align: alignBits / 8, padding: paddingOf(column) },
      };
    });
    const style = { numbers: text.numbers, mostMembers: MOST_MEMBERS, omitsTotals: summaries.length > 0 };
    const hasTable = columns.length > 1 || columns.some(({ members }) => members.length > 0);
    return [
      ...text.figures(title, summaries),
      // Before the table, since an editor cuts a long hover short.
      ...twinLines(this.open, record, undefined, text.markup),
      ...(hasTable ? [text.markup.block(layoutTable(columns, style))] : []),
      ...text.holes(columnsApart(answers).map((column) => ({ column, holes: placedHoles(column) }))),
      ...text.certain(answers),
      ...this.closing(answers),
    ];
  }

  /** A type that is no record of the project's. */
  private extent(typeText: string, found: readonly Found<"type">[]): string[] {
    const { text } = this;
    const figures: Figures[] = [];
    const failures: (Failure & { why: Unresolved })[] = [];
    for (const { inspector, subject } of found) {
      const bare = withoutAliases(subject.type);
      // These have no size, though nothing about them is unknown.
      if (bare.kind === "void" || bare.kind === "function" || (bare.kind === "array" && bare.count === undefined))
        continue;
      const targets = [inspector.target.name];
      const extent = attempt(() => inspector.measurer.extentOf(subject.type));
      if (extent instanceof Unresolved) failures.push({ targets, reason: extent.reason, why: extent });
      else figures.push({ targets, values: { size: extent.sizeBits / 8, align: extent.alignBits / 8 } });
    }
    if (figures.length + failures.length === 0) return [];
    return [
      ...text.figures(text.name(typeText), figures),
      ...text.unresolved(failures),
      ...text.installed(
        folderDecisions(
          failures.map(({ why }) => why),
          this.open,
        ),
      ),
      ...text.assumed(found.flatMap(({ subject }) => subject.assumed ?? [])),
    ];
  }

  private closing(answers: readonly Answer[]): string[] {
    const { text } = this;
    return [
      ...text.unresolved(columnsOf(answers).failures),
      ...text.installed(
        folderDecisions(
          answers.map(({ layout }) => layout),
          this.open,
        ),
      ),
      ...text.assumed(answers.flatMap(({ layout }) => (layout instanceof Unresolved ? [] : layout.assumed))),
    ];
  }
}
