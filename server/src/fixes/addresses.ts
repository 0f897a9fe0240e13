import { ifCertain } from "../model/certainty";
import { groupBy, unique, uniqueBy } from "../model/collections";
import type { Edit, Fix } from "../model/edit";
import type { Finding } from "../model/finding";
import { type Span, spanKey } from "../model/source";
import { elementOf, type RecordType, type Type } from "../model/types";
import type { Entry } from "../model/unit";
import type { Misalignment } from "../rules/addresses/accesses";
import type { Promotion } from "../rules/addresses/promotions";
import type { Subject } from "../rules/addresses/searched-code";
import { misalignedAccess, misalignmentsOf } from "../rules/misaligned-access";
import { promotionsOf, uncheckedPromotion } from "../rules/unchecked-promotion";
import { keywordType } from "../semantics/keyword-types";
import { entriesAt } from "../workspace/entry-places";
import type { View } from "../workspace/view";
import { canEditBytes } from "./bytes";
import { editsFor } from "./member-edits";
import { withRisk } from "./risk";
import { isAtLeast2011 } from "./spelling";

/** The state of things after some edits, as far as it concerns the programs in the given files. */
export type Trial = (edits: readonly Edit[], programs: ReadonlySet<string>) => Subject;

const MENDED_BY_MEMBER: ReadonlySet<Misalignment["kind"]> = new Set(["always", "unless", "header"]);

export function isAboutAddress({ code }: Finding): boolean {
  return code === misalignedAccess.code || code === uncheckedPromotion.code;
}

/**
 * Edits after which the finding is gone and no other like it has come. Only the alignment of a member is safe
 * with nobody looking: a rounded offset needs a larger allocation, and a guard sends calls down a slower path.
 */
export function addressFixes({ code, span }: Finding, subject: Subject, trial: Trial, isUnattended: boolean): Fix[] {
  const key = spanKey(span);
  const faults =
    code === misalignedAccess.code ? misalignmentsOf(subject).filter((each) => spanKey(each.span) === key) : [];
  const promotions =
    isUnattended || faults.length > 0
      ? []
      : (promotionsOf(subject).find((all) => all.some(({ test }) => spanKey(test) === key)) ?? []);
  const candidates = [
    alignedMember(faults, subject),
    ...(isUnattended ? [] : [roundedOffset(faults), guard(promotions)]),
  ];
  const programs = new Set([...faults, ...promotions].map(({ view }) => view.compileOptions.main.file.path));
  const countIn = (state: Subject): number => {
    const all = faults.length > 0 ? misalignmentsOf(state) : promotionsOf(state).flat();
    return all.filter(({ view }) => programs.has(view.compileOptions.main.file.path)).length;
  };
  return candidates.flatMap((fix) => {
    if (!fix?.edits.every(canEditBytes)) return [];
    const after = trial(fix.edits, programs);
    const isMended = countIn(after) <= countIn(subject) - faults.length - promotions.length;
    return isMended && faults.every((fault) => keepsItsSize(fault, after)) ? [fix] : [];
  });
}

/** An expression pads only on the targets where the type needs it. */
function alignedMember(faults: readonly Misalignment[], subject: Subject): Fix | undefined {
  const { workspace } = subject;
  const [first] = faults;
  const { record, member } = first?.holder ?? {};
  if (
    !first ||
    !record ||
    !member ||
    faults.some(({ kind, isPackedMember }) => isPackedMember || !MENDED_BY_MEMBER.has(kind))
  )
    return undefined;
  const { view, type, typeText } = first;
  const layout = view.engine.layoutOf(record);
  // A record is packed to match a file or a protocol, which moving its members would break.
  if (
    record.span.file.builtIn ||
    layout.placements.some(({ rule }) => /pack/.test(rule)) ||
    member.field.type.kind !== "array"
  )
    return undefined;
  const strictest = strictestPartOf(type, typeText, view).find((text) => isDeclaredBefore(text, record, view));
  if (!strictest) return undefined;
  const source = workspace.files.source(record.span.file.path);
  const languages = unique(
    (source ? workspace.readersOf(source) : []).map((reader) => workspace.languageOf(reader).syntax),
  );
  // No one spelling serves OpenCL C and every host's compiler.
  if (languages.length !== 1 || languages[0] !== view.unit.language) return undefined;
  if (source && view.unit.language !== "opencl" && !isAtLeast2011(view.unit.language, source, workspace))
    return undefined;
  const attribute = {
    opencl: `__attribute__((aligned(__alignof__(${strictest}))))`,
    c: `_Alignas(${strictest})`,
    cpp: `alignas(${strictest})`,
  }[view.unit.language];
  const edits = editsFor([{ field: member.field, attribute }]);
  if (!edits) return undefined;
  const { span } = member.field;
  const alignBytes = view.engine.extentOf(type).alignBits / 8;
  const title = `align '${member.name}' as '${strictest}'`;
  return withRisk({ title, edits, members: [span], cast: span, alignBytes }, record, subject);
}

/** The spellings of the scalar or vector that aligns a type, which itself may be declared too late to be named. */
function strictestPartOf(type: Type, text: string, view: View): string[] {
  const element = elementOf(type);
  if (element.kind !== "record" || element.span.file.builtIn) {
    const spellings = [text.replace(/\[.*/, "").replace(/.*\*$/, "void *")];
    for (let alias = type; alias.kind === "alias" && !alias.alignBits; alias = alias.aliased)
      if (alias.aliased.kind === "alias") spellings.push(alias.aliased.name);
    return spellings;
  }
  const { alignBits } = view.engine.extentOf(element);
  const part = view.engine.membersOf(element).find((member) => member.alignBits === alignBits);
  return part ? strictestPartOf(part.field.type, part.field.typeText, view) : [text];
}

function isDeclaredBefore(text: string, record: RecordType, view: View): boolean {
  const { unit } = view;
  const [holder] = entriesAt(view, record.span);
  const isEarlier = (entry: Entry): boolean => holder !== undefined && unit.positionOf(entry) < unit.positionOf(holder);
  return (text.match(/\w+/g) ?? []).every(
    (word) => unit.isTypeKeyword(word) || keywordType(word, view.target) || unit.entriesNamed(word).some(isEarlier),
  );
}

/** A record whose size is a large power of two is a page, and the code around it relies on that size. */
function keepsItsSize({ holder, view }: Misalignment, { boundary }: Subject): boolean {
  const sizeBits = holder ? view.engine.layoutOf(holder.record).sizeBits : 0;
  if (!holder || sizeBits < 2048 || !Number.isInteger(Math.log2(sizeBits))) return true;
  const now = boundary.builds.find(
    (build) =>
      build.view.target === view.target &&
      build.view.compileOptions.main.file.path === view.compileOptions.main.file.path,
  )?.view;
  const record = now?.recordsNamed(holder.record.name)[0]?.record;
  return record !== undefined && ifCertain(() => now?.engine.layoutOf(record).sizeBits) === sizeBits;
}

function roundedOffset(faults: readonly Misalignment[]): Fix | undefined {
  const [first] = faults;
  if (
    !first?.advance ||
    /^(index|row|declared)$/.test(first.kind) ||
    !/^(allocation|shared)$/.test(first.storage ?? "")
  )
    return undefined;
  const { advance, typeText, view } = first;
  const alignment = `${view.unit.language === "cpp" ? "alignof" : "__alignof__"}(${typeText})`;
  const unit = advance.elementBytes === 1 ? alignment : `(${alignment} / ${advance.elementBytes})`;
  const written = textOf(advance.span);
  const text = `(${/[<>?&|^=]/.test(written.replaceAll("->", "")) ? `(${written})` : written} + ${unit} - 1) / ${unit} * ${unit}`;
  return {
    title: `round the offset up for '${typeText}'`,
    risk: "the memory must have room for the gap",
    edits: [{ span: advance.span, text }],
  };
}

function guard(promotions: readonly Promotion[]): Fix | undefined {
  const edits: Edit[] = [];
  for (const own of groupBy(promotions, ({ condition }) => condition && spanKey(condition.span)).values()) {
    const { condition } = own[0];
    if (!condition) return undefined;
    const { span, holds, needsBrackets } = condition;
    const integer =
      span.file.text.includes("uintptr_t") && /<(cstdint|stdint\.h)>/.test(span.file.text) ? "uintptr_t" : "size_t";
    const tests = uniqueBy(own, ({ pointer }) => pointer).map(
      ({ pointer, needBytes }) => `reinterpret_cast<${integer}>(${pointer}) % ${needBytes} ${holds ? "==" : "!="} 0`,
    );
    edits.push({
      span,
      text: [needsBrackets ? `(${textOf(span)})` : textOf(span), ...tests].join(holds ? " && " : " || "),
    });
  }
  const pointers = unique(promotions.map(({ pointer }) => `'${pointer}'`));
  return edits.length > 0 ? { title: `test the address of ${pointers.join(", ")} before widening`, edits } : undefined;
}

function textOf({ file, offset, length }: Span): string {
  return file.text.slice(offset, offset + length);
}
