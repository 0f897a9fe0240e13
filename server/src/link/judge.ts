import { Unresolved } from "../model/certainty";
import { cached, uniqueBy } from "../model/collections";
import { endOf } from "../model/layout";
import { type NamedRecord, recordIn, withoutAliases } from "../model/types";
import type { Workspace } from "../workspace/workspace";
import { gradedByLibrary } from "./assumed-library";
import type { Code } from "./compare/byte-views";
import { compare, type Divergence, nestedPairs } from "./compare/compare";
import { isPadding } from "./compare/leaves";
import { isInShader, neededBitsOf } from "./compare/shader-data";
import { membersIn, type Shape, shapeOf } from "./compare/shape";
import { excuseFor, unlessAlwaysApart } from "./excuse";
import type { Harm } from "./harm";
import type { Comparison, Gap, Pair, PairTable, SideShape } from "./pair";
import { presumedMismatchOf } from "./presumed-members";
import type { Side } from "./side";

/** Two records, each on one target. */
export interface Twins {
  readonly host: Side;
  readonly device: Side;
  readonly hostType: NamedRecord;
  readonly deviceType: NamedRecord;
}

/** Two records that are to be judged, with how they were found and what is done with them. */
export interface Meeting extends Twins {
  readonly evidence: string;
  /** A sentence on why the two may not be twins at all. A mismatch is then no more than a warning. */
  readonly doubt?: string | undefined;
  /** As in `Twin`. That the two agree then proves nothing. */
  readonly isHypothetical?: boolean | undefined;
  /** Whether the host passes or measures its type. Only then is a pair judged that lacks some member's type. */
  isHandedOver?(): boolean;
  /** As in `Pair.programs`. */
  readonly program: string;
  readonly nouns?: Pair["nouns"];
  /** The code that uses them, where that can show two unlike members to be one set of bits. */
  readonly code?: Code;
  /** Equal for two meetings of one pair that are graded alike. Without it, each is graded. */
  readonly use?: string;
  /** What a difference does to the running program. The shapes are those of this meeting's own two records. */
  harmOf(divergence: Divergence, host: SideShape, device: SideShape): Harm;
  /** The same twins in a later state of the files, found without a search. */
  after?(workspace: Workspace): Meeting | undefined;
}

/** What a record that is a member takes from the one that holds it. */
interface Holder {
  /** The meeting of the outermost records, and how those compared. */
  readonly entered: Meeting;
  readonly outermost: Comparison;
  /** What a difference in the member's size does. */
  readonly sizeHarm: Harm;
  /** Nothing in the member can do harm, since it is only a guess which of the twin's members it stands for. */
  readonly isHarmless: boolean;
  /** The member is no array. */
  readonly holdsOne: boolean;
}

/** For each pair, whether it diverged under each of the conditions that it has been judged in. */
type Outcomes = Map<Pair, Map<string, boolean>>;

const HELD_HARMLESSLY: Harm = { severity: "info", consequence: "The record that holds it still agrees." };
const PADDED_OUT: Harm = { severity: "info", consequence: "The padding after it takes the upper bytes." };

/** Compares and grades every pair, however it was found, and the records inside it. */
export class Judge {
  /** How each pair was first met, unless that was only as a member of another. */
  readonly firstMeetings = new Map<Pair, Meeting>();
  private readonly outcomes: Outcomes = new Map();
  /** For each pair, the targets on which it and all that it holds were found to agree. */
  private readonly agreeing = new Map<Pair, Set<string>>();

  constructor(private readonly table: PairTable) {}

  /** Enters the pair in the table, with how it compares. Gives the pair if it diverges. */
  enter(meeting: Meeting): Pair | undefined {
    return this.enterOnce(meeting, meeting.use === undefined ? new Map() : this.outcomes, undefined);
  }

  /** One record may be held many times over, and be met in many calls. */
  private enterOnce(meeting: Meeting, outcomes: Outcomes, holder: Holder | undefined): Pair | undefined {
    const { host, device, hostType, deviceType, evidence, nouns, use, doubt } = meeting;
    const pair = this.table.of(hostType, deviceType, evidence, nouns);
    pair.hasRealHost ||= !meeting.isHypothetical;
    pair.isSure ||= doubt === undefined;
    pair.programs.add(meeting.program);
    if (!holder) cached(this.firstMeetings, pair, () => meeting);
    const key = [host.target.name, device.target.name, holder?.sizeHarm.severity, use].join();
    const known = cached(outcomes, pair, () => new Map());
    const differs = cached(known, key, () => this.judge(pair, meeting, outcomes, holder));
    const targets = `${host.target.name} ${device.target.name}`;
    if (differs || !pair.meetings.has(targets)) pair.meetings.set(targets, holder?.entered ?? meeting);
    return differs ? pair : undefined;
  }

  private judge(pair: Pair, meeting: Meeting, outcomes: Outcomes, holder: Holder | undefined): boolean {
    const comparison = comparisonOf(meeting, holder?.holdsOne === true);
    if (Array.isArray(comparison)) {
      pair.gaps.push(...comparison);
      if (!holder && meeting.isHandedOver?.()) this.judgePresumed(pair, meeting, comparison);
      return false;
    }
    pair.compared(comparison);
    const { host, device, divergence } = comparison;
    const targets = `${host.target.name} ${device.target.name} ${meeting.isHypothetical === true}`;
    // Thousands of kernels can share one header, and what it holds need be gone through only once.
    if (!divergence && this.agreeing.get(pair)?.has(targets)) return false;

    const outermost = holder?.outermost ?? comparison;
    const harm = divergence && harmOf(divergence, comparison, meeting, outermost, holder);
    const isHarmless = holder?.isHarmless || (!divergence && host.layout.record.isUnion);
    const members = membersIn(host);
    let blamed: Pair | undefined;
    let allAgree = !divergence;
    for (const nested of nestedPairs(host, device).filter((each) => each.host.name && each.device.name)) {
      const { hostMember: member, isArray } = nested;
      const comesFirst = !divergence?.host || members.indexOf(member) <= members.indexOf(divergence.host);
      // In a union, one member's size moves no other.
      const moves =
        divergence?.kind === "size" ||
        (divergence?.host && divergence.kind !== "inner" && endOf(member) <= divergence.host.offsetBits);
      const sizeMatters = isArray || (comesFirst && moves);
      const evidence = `member '${member.name}' of the paired '${pair.host.name}'`;
      const inner = this.enterOnce(
        { ...meeting, hostType: nested.host, deviceType: nested.device, evidence },
        outcomes,
        {
          entered: holder?.entered ?? meeting,
          outermost,
          sizeHarm: (sizeMatters && harm) || HELD_HARMLESSLY,
          isHarmless,
          holdsOne: !isArray,
        },
      );
      if (inner) allAgree = false;
      if (sizeMatters ? comesFirst : divergence?.host === member) blamed ??= inner;
    }
    if (allAgree) cached(this.agreeing, pair, () => new Set()).add(targets);
    if (divergence && harm) pair.mismatches.push({ ...harm, host, device, divergence, blamed });
    return divergence !== undefined;
  }

  /** What would be an error is a warning, and anything less is left out. */
  private judgePresumed(pair: Pair, meeting: Meeting, gaps: readonly Gap[]): void {
    const presumed = presumedMismatchOf(meeting, gaps);
    if (!presumed) return;
    const { host, device, divergence, doubt } = presumed;
    const harm = meeting.harmOf(divergence, host, device);
    if (harm.severity !== "error") return;
    const consequence = [harm.consequence, doubt].filter(Boolean).join(" ");
    pair.mismatches.push({ severity: "warning", consequence, host, device, divergence, blamed: undefined });
  }
}

/** Whether two records are known to differ. Nothing is entered. */
export function diverges(twins: Twins): boolean {
  return agreement(twins) === false;
}

/** Whether two records agree by their types alone. Undefined if one has no layout. */
export function agreement({ host, device, hostType, deviceType }: Twins): boolean | undefined {
  const [ours, theirs] = [shapeIn(host, hostType, "host"), shapeIn(device, deviceType, "device")];
  return "why" in ours || "why" in theirs ? undefined : !compare(ours, theirs);
}

function shapeIn(owner: Side, named: NamedRecord, side: Gap["side"]): SideShape | Gap {
  const { target, measurer } = owner;
  const layout = owner.layoutOf(named);
  return layout instanceof Unresolved ? { why: layout, side, target } : { layout, measurer, target };
}

/** How the two compare, or why that proves nothing. */
function comparisonOf(meeting: Meeting, isLoneMember: boolean): Comparison | Gap[] {
  const { hostType, deviceType, code } = meeting;
  const [host, device] = unlessAlwaysApart(
    shapeIn(meeting.host, hostType, "host"),
    shapeIn(meeting.device, deviceType, "device"),
    code,
  );
  if ("why" in host || "why" in device) {
    // Where both sides are one declaration, they often lack the same thing.
    const gaps = [host, device].filter((side) => "why" in side);
    return uniqueBy(gaps, ({ why }) => why.reason);
  }
  const found = compare(host, device, code);
  // The padding that a shader puts after a struct is a matter for the record that holds it.
  const isOnlyTail =
    isLoneMember && found?.kind === "size" && isInShader(device) && host.layout.sizeBits >= neededBitsOf(device);
  const divergence = isOnlyTail ? undefined : found;
  const gap = divergence
    ? excuseFor(meeting, host, device)
    : (guessIn(meeting.host, hostType, "host") ?? guessIn(meeting.device, deviceType, "device"));
  return gap ? [gap] : { host, device, divergence };
}

function guessIn(owner: Side, named: NamedRecord, side: Gap["side"]): Gap | undefined {
  const why = owner.guessIn?.(named);
  return why && { why, side, target: owner.target };
}

function harmOf(
  divergence: Divergence,
  { host, device }: Comparison,
  meeting: Meeting,
  outermost: Comparison,
  holder: Holder | undefined,
): Harm {
  if (holder?.isHarmless) return HELD_HARMLESSLY;
  if (holder && divergence.kind === "size") return holder.sizeHarm;
  if (meeting.host.clearsRecords && isPaddedOut(divergence, host)) return PADDED_OUT;
  const harm = gradedByLibrary(meeting.harmOf(divergence, outermost.host, outermost.device), host, device);
  if (meeting.doubt === undefined || harm.severity !== "error") return harm;
  return { severity: "warning", consequence: [harm.consequence, meeting.doubt].filter(Boolean).join(" ") };
}

/** A narrow integer and the padding after it may spell out the other side's wide one. */
function isPaddedOut(divergence: Divergence, host: Shape): boolean {
  const record = divergence.host && recordIn(divergence.host.field.type);
  if (divergence.kind === "inner") return record !== undefined && isPaddedOut(divergence.inner, shapeOf(record, host));
  if (divergence.kind !== "width") return false;
  const { host: narrow, device: wide } = divergence;
  let end = endOf(narrow);
  for (const member of membersIn(host)) if (member.offsetBits === end && isPadding(member.name)) end = endOf(member);
  const areIntegers = [narrow, wide].every(({ field }) => withoutAliases(field.type).kind === "integer");
  return areIntegers && narrow.sizeBits < wide.sizeBits && end >= endOf(wide);
}
