import { membersIn } from "../link/compare/shape";
import type { Pair } from "../link/pair";
import { Unresolved } from "../model/certainty";
import { groupBy, uniqueBy } from "../model/collections";
import type { Fix } from "../model/edit";
import { type Source, spanKey } from "../model/source";
import { listOf } from "../model/text";
import type { Field } from "../model/types";
import type { Target } from "../targets/target";
import { wordsIn } from "../workspace/text-scan";
import type { Workspace } from "../workspace/workspace";
import { wideIntegerName } from "./available";
import { canEditBytes } from "./bytes";
import { positionalInitialiser } from "./initialisers";
import { editsFor, type MemberChange } from "./member-edits";
import { type Adjustment, isSigned, planFor } from "./plan";
import { type Analysed, type MemberFix, withRisk } from "./risk";
import { alignmentSpelling } from "./spelling";
import { vectorSwaps } from "./vector-swap";

interface Described extends MemberChange {
  readonly titles: readonly string[];
  readonly alignBytes?: number;
}

/** A stricter alignment than this is not met by `malloc`, so padding is then the safer fix. */
const MALLOC_ALIGN_BITS = 128;

/** Ways to bring a host's record into line with the device's, best first. None is verified yet. */
export function candidateFixes(pair: Pair, subject: Analysed): Fix[] {
  const { workspace } = subject;
  if (pair.isOnlyPresumed) return [];
  const moves = uniqueBy(memberMoves(pair, workspace), ({ title }) => title);
  const record = pair.mismatches[0]?.host.layout.record;
  if (!record || moves.length === 0) return [];
  // A vector changes how the member is used, so it comes after what changes the declaration alone.
  return [...moves, ...vectorSwaps(pair, workspace)].map((fix) => withRisk(fix, record, subject));
}

function memberMoves(pair: Pair, workspace: Workspace): MemberFix[] {
  const mismatches = pair.mismatches.filter(({ blamed }) => !blamed);
  const plans = mismatches.flatMap((mismatch) => planFor(mismatch) ?? []);
  const source = workspace.files.source(pair.host.span.file.path);
  const [mismatch] = mismatches;
  if (!mismatch || !source || plans.length < mismatches.length) return [];
  // A record is packed to match a file or a protocol, which moving its members would break.
  const body = mismatch.host.layout.record.body();
  if (body instanceof Unresolved || body.packed || body.maxFieldAlignBits || mismatch.host.layout.record.isUnion)
    return [];

  const members = membersIn(mismatch.host);
  const byMember = groupBy(
    plans.flatMap((plan) => plan.adjustments),
    ({ member }) => member.name,
  );
  const tail = plans.find(({ tailBits }) => tailBits > 0);
  const hosts: Target[] = [...pair.targets].filter(({ side }) => side === "host");
  const isShared = spanKey(pair.host.span) === spanKey(pair.device.span);
  const spell = alignmentSpelling(source, hosts, workspace, isShared && mismatch.device.target.system === "opencl");

  const widened = (needs: readonly Adjustment[]): { typeName?: string; titles: string[] } => {
    const { member } = needs.find(({ widen }) => widen) ?? {};
    const typeName = member && wideIntegerName(isSigned(member), mismatch.host.layout.record, source, workspace);
    return {
      typeName,
      titles: member && typeName ? [`make '${member.name}' ${/^(i|un)/.test(typeName) ? "an" : "a"} ${typeName}`] : [],
    };
  };
  const strictest = (needs: readonly Adjustment[]): number =>
    Math.max(0, ...needs.map(({ alignBits }) => alignBits ?? 0));
  const reachesTail = [...byMember.values()].some((needs) => strictest(needs) >= (tail?.recordAlignBits ?? 0));

  const aligned = members.flatMap(({ name, field }, index): Described[] => {
    const needs = byMember.get(name) ?? [];
    // The first member carries the record's alignment where nothing else gives it.
    const bytes = (index === 0 && tail && !reachesTail ? tail.recordAlignBits : strictest(needs)) / 8;
    const { typeName, titles } = widened(needs);
    if (bytes > 0 && spell)
      return [
        {
          field,
          typeName,
          attribute: spell(bytes),
          alignBytes: bytes,
          titles: [...titles, `align '${name}' to ${bytes}`],
        },
      ];
    return typeName ? [{ field, typeName, titles }] : [];
  });

  // Where members have defaults, one without would leave a `const` object unset, and a comparison at random.
  const hasDefaults = members.some(({ field }) => hasDefault(field));
  const padded = members.flatMap(({ name, field }, index): Described[] => {
    const needs = byMember.get(name) ?? [];
    const gap = Math.max(0, ...needs.map(({ gapBits }) => gapBits / 8));
    const end = index === members.length - 1 && tail ? tail.tailBits / 8 : 0;
    const { typeName, titles } = widened(needs);
    if (gap > 0) titles.push(`pad before '${name}'`);
    if (end > 0) titles.push(`pad after '${name}'`);
    const padding = (bytes: number, stem: string): string | undefined =>
      bytes > 0 ? `char ${unusedName(`${stem}_pad`, source)}[${bytes}]${hasDefaults ? " = {}" : ""};` : undefined;
    return titles.length > 0
      ? [{ field, typeName, titles, before: padding(gap, name), after: padding(end, "tail") }]
      : [];
  });

  // An attribute comes first, since a padding member shifts the values of a positional initialiser.
  const { record, placements } = mismatch.host.layout;
  const padsBase = padded.some(({ field }) => !placements.some((own) => own.field === field));
  const options = [aligned, ...(padsBase || positionalInitialiser(record, workspace) ? [] : [padded])];
  if (mismatch.device.layout.alignBits > MALLOC_ALIGN_BITS) options.reverse();
  return options.flatMap((changes) => {
    const edits = changes.length > 0 ? editsFor(changes) : undefined;
    if (!edits?.every(canEditBytes)) return [];
    return {
      title: listOf(changes.flatMap(({ titles }) => titles)),
      edits,
      members: changes.map(({ field }) => field.span),
      retyped: changes.filter(({ typeName }) => typeName).map(({ field }) => field.span),
      alignBytes: Math.max(0, ...changes.map(({ alignBytes = 0 }) => alignBytes)),
      addsUnsetMember: !hasDefaults && changes.some(({ before, after }) => before ?? after),
    };
  });
}

/** Whether a member is written `int n = 1;` or `int n{};`. */
function hasDefault({ span, name = "" }: Field): boolean {
  return /^(\s|\[[^\]]*\])*[={]/.test(span.file.text.slice(span.offset + name.length, span.offset + name.length + 200));
}

function unusedName(wanted: string, source: Source): string {
  const isTaken = (name: string): boolean => wordsIn(source).has(name);
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = wanted + number;
  return name;
}
