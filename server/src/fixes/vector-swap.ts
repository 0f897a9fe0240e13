import { namesakesOf } from "../link/compare/compare";
import type { Mismatch, Pair } from "../link/pair";
import { unique } from "../model/collections";
import type { Edit } from "../model/edit";
import type { Member } from "../model/layout";
import { type Source, spanKey } from "../model/source";
import { listOf } from "../model/text";
import { openerBefore } from "../model/token";
import { withoutAliases } from "../model/types";
import { buildableViews } from "../workspace/buildable";
import { scanText, wordPattern, wordsIn } from "../workspace/text-scan";
import { unqualified } from "../workspace/view";
import { ViewInspector } from "../workspace/view-inspector";
import type { Workspace } from "../workspace/workspace";
import { hasOpenclTypes } from "./available";
import { canEditBytes } from "./bytes";
import { codeOf } from "./holders";
import { positionalInitialiser } from "./initialisers";
import type { MemberFix } from "./risk";
import { alignmentSpelling } from "./spelling";

const LANE_NAMES: Readonly<Record<number, string>> = { 8: "char", 16: "short", 32: "int", 64: "long" };

interface Swap {
  readonly member: Member;
  readonly typeName: string;
  readonly alignBytes: number;
}

/** `float p[3]` becomes `cl_float3 p`, and each use of `p` becomes `p.s`, which is that array. */
export function vectorSwaps(pair: Pair, workspace: Workspace): MemberFix[] {
  const [mismatch] = pair.mismatches;
  const source = workspace.files.source(pair.host.span.file.path);
  const swaps = mismatch?.device.target.system === "opencl" ? swapsIn(mismatch) : [];
  if (!mismatch || !source || swaps.length === 0) return [];
  const hasVectors = hasOpenclTypes(mismatch.host.layout.record, workspace);
  const isHostOnly = workspace.readersOf(source).every((reader) => workspace.hasRole(reader, "host"));
  if (!hasVectors || !isHostOnly || positionalInitialiser(mismatch.host.layout.record, workspace)) return [];
  const uses = swaps.map(({ member }) => usesOf(member, source, mismatch, workspace));
  if (uses.includes(undefined)) return [];

  const hosts = [...pair.targets].filter(({ side }) => side === "host");
  const spell = alignmentSpelling(source, hosts, workspace);
  const title = `make ${listOf(swaps.map(({ member, typeName }) => `'${member.name}' a ${typeName}`))}`;
  const withAttribute = (attribute: (bytes: number) => string, words: string): MemberFix[] => {
    const edits = [...swaps.map((swap) => declarationEdit(swap, attribute(swap.alignBytes))), ...uses.flat()];
    const isComplete = edits.every((edit): edit is Edit => edit !== undefined && canEditBytes(edit));
    const members = swaps.map(({ member }) => member.field.span);
    const alignBytes = Math.max(...swaps.map((swap) => swap.alignBytes));
    return isComplete ? [{ title: title + words, edits, members, alignBytes }] : [];
  };
  // Microsoft's compiler does not align the cl_ vectors.
  const needsAttribute = hosts.some(({ family }) => family === "microsoft");
  if (!needsAttribute) return withAttribute(() => "", "");
  return spell ? withAttribute((bytes) => `${spell(bytes)} `, ", aligned for Windows too") : [];
}

function swapsIn({ host, device }: Mismatch): Swap[] {
  const { record, placements } = host.layout;
  // A template's member has other types in other instances, and a base's has uses that name only the base.
  if (record.name.includes("<")) return [];
  const isInherited = ({ offsetBits }: Member): boolean =>
    offsetBits < (placements[0]?.offsetBits ?? Number.POSITIVE_INFINITY);
  return Array.from(namesakesOf(host, device)).flatMap(([member, twin]) => {
    if (isInherited(member)) return [];
    const [array, vector] = [withoutAliases(member.field.type), withoutAliases(twin.field.type)];
    if (array.kind !== "array" || vector.kind !== "vector" || array.count !== vector.count) return [];
    const [ours, lane] = [withoutAliases(array.element), withoutAliases(vector.element)];
    const { sizeBits } = device.measurer.extentOf(lane);
    const changesSign =
      ours.kind === "integer" &&
      lane.kind === "integer" &&
      (ours.signed !== lane.signed || member.field.typeText.startsWith("char"));
    if (ours.kind !== lane.kind || changesSign || host.measurer.extentOf(ours).sizeBits !== sizeBits) return [];
    const plainName = "name" in lane ? lane.name : "";
    const laneName = lane.kind === "integer" ? `${lane.signed ? "" : "u"}${LANE_NAMES[sizeBits]}` : plainName;
    return { member, typeName: `cl_${laneName}${vector.count}`, alignBytes: twin.alignBits / 8 };
  });
}

function declarationEdit({ member: { name, field }, typeName }: Swap, attribute: string): Edit | undefined {
  const { file, offset } = field.span;
  const start = field.written?.declarators.length === 1 ? field.written.start.span : undefined;
  const bound = /^\s*\[[\w\s]*\]/.exec(file.text.slice(offset + name.length, offset + name.length + 100));
  const specifiers = start?.file === file ? file.text.slice(start.offset, offset) : "";
  if (!start || !bound || !/^[\w \t]+$/.test(specifiers) || /\b(const|volatile|mutable)\b/.test(specifiers))
    return undefined;
  const span = { file, offset: start.offset, length: specifiers.length + name.length + bound[0].length };
  return { span, text: `${attribute}${typeName} ${name}` };
}

/** Undefined unless it is certain of every mention of the name that it is no use of this member, or one that `.s` keeps. */
function usesOf(
  { name, field }: Member,
  definer: Source,
  { host }: Mismatch,
  workspace: Workspace,
): Edit[] | undefined {
  const { record } = host.layout;
  const readers = [...workspace.graph.reaching(definer)];
  const sources = unique(readers.flatMap((reader) => [...workspace.graph.reachedFrom(reader)]));
  const macros = sources.flatMap((source) => codeOf(source).macros);
  // A method, or a derived class's, names the member bare.
  const ownScope = new RegExp(
    `${wordPattern(unqualified(record.name))}\\s*(::|\\{)|(public|protected|private|:)\\s+${wordPattern(unqualified(record.name))}`,
    "g",
  );
  const hasMethods = sources
    .flatMap((source) => scanText(source).code.match(ownScope) ?? [])
    .some((each) => !/^\w+\s*\{/.test(each));
  if (hasMethods || macros.some(({ body }) => body.some(({ text }) => text === name))) return undefined;

  const edits: Edit[] = [];
  for (const source of sources.filter((each) => wordsIn(each).has(name))) {
    const { code } = codeOf(source);
    for (const [at, { text, span }] of code.entries()) {
      if (text !== name || spanKey(span) === spanKey(field.span)) continue;
      const callee = code[openerBefore(code, at) - 1]?.text ?? "";
      const isInMacro = /offsetof$/.test(callee) || macros.some((macro) => macro.name === callee);
      if (!/^(\.|->)$/.test(code[at - 1]?.text ?? "")) {
        const isInside =
          span.file === record.span.file && record.span.offset < span.offset && span.offset < record.end.offset;
        if (isInside || isInMacro) return undefined;
        continue;
      }
      const [view] = buildableViews(workspace, workspace.readersOf(source)[0] ?? source, {
        targets: [host.target],
        areDefaults: false,
      });
      const subject = view && new ViewInspector(view).subjectAt(span.file, span.offset);
      if (subject?.kind !== "member") return undefined;
      if (spanKey(subject.record.span) !== spanKey(record.span)) continue;
      // Three lanes become four, which anything but an element or a plain pointer would notice.
      const isPointer =
        !isInMacro &&
        /^[,)]$/.test(code[at + 1]?.text ?? "") &&
        (view?.unit.language === "c" ? /^(?!sizeof|.*typeof)\w+$/ : /^mem(cpy|set|move|cmp)$/).test(callee);
      if (code[at + 1]?.text !== "[" && !isPointer) return undefined;
      edits.push({ span: { ...span, offset: span.offset + span.length, length: 0 }, text: ".s" });
    }
  }
  return edits;
}
