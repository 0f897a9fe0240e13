import { namesakesOf } from "../boundary/compare/compare";
import type { Mismatch, Pair } from "../boundary/pair";
import type { Edit, Fix } from "../model/edit";
import type { Member } from "../model/layout";
import { type Source, spanKey } from "../model/source";
import { listOf } from "../model/text";
import { withoutAliases } from "../model/types";
import { buildableViews } from "../workspace/buildable";
import { scanText, wordPattern } from "../workspace/text-scan";
import { ViewInspector } from "../workspace/view-inspector";
import type { Workspace } from "../workspace/workspace";
import { canEditBytes } from "./bytes";
import { positionalInitialiser } from "./initialisers";
import { alignmentSpelling } from "./spelling";

const LANE_NAMES: Readonly<Record<number, string>> = { 8: "char", 16: "short", 32: "int", 64: "long" };
const INCLUDES_OPENCL = /#\s*include\s*[<"](Open)?CL\//;

interface Swap {
  readonly member: Member;
  readonly typeName: string;
  readonly alignBytes: number;
}

/** `float p[3]` becomes `cl_float3 p`, and each use of `p` becomes `p.s`, which is that array. */
export function vectorSwaps(pair: Pair, workspace: Workspace): Fix[] {
  const [mismatch] = pair.mismatches;
  const source = workspace.files.source(pair.host.span.file.path);
  const swaps = mismatch?.device.target.system === "opencl" ? swapsIn(mismatch) : [];
  if (!mismatch || !source || swaps.length === 0) return [];
  const hasVectors = [...workspace.graph.reachedFrom(source)].some(({ text }) => INCLUDES_OPENCL.test(text));
  const isHostOnly = workspace.readersOf(source).every((reader) => workspace.languageOf(reader) !== "opencl");
  if (!hasVectors || !isHostOnly || positionalInitialiser(mismatch.host.layout.record, workspace)) return [];
  const uses = swaps.map(({ member }) => usesOf(member, source, mismatch, workspace));
  if (uses.includes(undefined)) return [];

  const hosts = [...pair.targets].filter(({ side }) => side === "host");
  const spell = alignmentSpelling(source, hosts, workspace);
  const title = `make ${listOf(swaps.map(({ member, typeName }) => `'${member.name}' a ${typeName}`))}`;
  const withAttribute = (attribute: (bytes: number) => string, words: string): Fix[] => {
    const edits = [...swaps.map((swap) => declarationEdit(swap, attribute(swap.alignBytes))), ...uses.flat()];
    const isComplete = edits.every((edit): edit is Edit => edit !== undefined && canEditBytes(edit));
    return isComplete ? [{ title: title + words, edits }] : [];
  };
  // Microsoft's compiler does not align the cl_ vectors.
  const needsAttribute = hosts.some(({ family }) => family === "microsoft");
  if (!needsAttribute) return withAttribute(() => "", "");
  return spell ? withAttribute((bytes) => `${spell(bytes)} `, ", aligned for Windows too") : [];
}

function swapsIn({ host, device }: Mismatch): Swap[] {
  return Array.from(namesakesOf(host, device)).flatMap(([member, twin]) => {
    const [array, vector] = [withoutAliases(member.field.type), withoutAliases(twin.field.type)];
    if (array.kind !== "array" || vector.kind !== "vector" || array.count !== vector.count) return [];
    const [ours, lane] = [withoutAliases(array.element), withoutAliases(vector.element)];
    const { sizeBits } = device.measurer.extentOf(lane);
    if (ours.kind !== lane.kind || host.measurer.extentOf(ours).sizeBits !== sizeBits) return [];
    const laneName =
      lane.kind === "integer" ? `${lane.signed ? "" : "u"}${LANE_NAMES[sizeBits]}` : "name" in lane ? lane.name : "";
    return { member, typeName: `cl_${laneName}${vector.count}`, alignBytes: twin.alignBits / 8 };
  });
}

function declarationEdit({ member: { name, field }, typeName }: Swap, attribute: string): Edit | undefined {
  const { file, offset } = field.span;
  const start = field.written?.declarators.length === 1 ? field.written.start.span : undefined;
  const bound = /^\s*\[[^\]]*\]/.exec(file.text.slice(offset + name.length, offset + name.length + 100));
  const specifiers = start?.file === file ? file.text.slice(start.offset, offset) : "";
  if (!start || !bound || !/^[\w \t]+$/.test(specifiers) || /\b(const|volatile|mutable)\b/.test(specifiers))
    return undefined;
  const span = { file, offset: start.offset, length: specifiers.length + name.length + bound[0].length };
  return { span, text: `${attribute}${typeName} ${name}` };
}

/** Undefined unless it is certain of every `.name` whether it means this member. */
function usesOf({ name }: Member, definer: Source, { host }: Mismatch, workspace: Workspace): Edit[] | undefined {
  const { record } = host.layout;
  const edits: Edit[] = [];
  for (const source of workspace.graph.reaching(definer)) {
    const { code } = scanText(source);
    for (const { index } of code.matchAll(new RegExp(wordPattern(name), "g"))) {
      const span = source.spanAt(index, name.length);
      const isAccess = /(\.|->)\s*$/.test(code.slice(Math.max(0, index - 40), index));
      // Inside the class a method names it bare, and a constructor may give it a list.
      const isInside =
        span.file === record.span.file && record.span.offset < span.offset && span.offset < record.end.offset;
      if (!isAccess && !isInside) continue;
      const hosts = { targets: [host.target], areDefaults: false };
      const [view] = buildableViews(workspace, workspace.readersOf(source)[0] ?? source, hosts);
      const subject = view && new ViewInspector(view).subjectAt(span.file, span.offset);
      if (subject?.kind !== "member") return undefined;
      const isOurs = spanKey(subject.record.span) === spanKey(record.span);
      // The size of the array would grow unseen.
      if (isOurs && /sizeof[^;,=]{0,80}$/.test(code.slice(Math.max(0, index - 90), index))) return undefined;
      if (isOurs && isAccess)
        edits.push({ span: { ...span, offset: span.offset + span.length, length: 0 }, text: ".s" });
    }
  }
  const hasMethods = [...workspace.graph.reaching(definer)].some(({ text }) => text.includes(`${record.name}::`));
  return hasMethods ? undefined : edits;
}
