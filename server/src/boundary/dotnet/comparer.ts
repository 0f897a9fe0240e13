import { nameOf } from "../../languages/csharp/syntax";
import { type DotnetEngine, instanceBehind } from "../../layout/dotnet/engine";
import { compare, type Divergence, nestedPairs } from "../../link/compare/compare";
import { isPadding } from "../../link/compare/leaves";
import { membersIn, type Shape, shapeOf } from "../../link/compare/shape";
import { assumptionExcusing } from "../../link/excuse";
import type { Harm } from "../../link/harm";
import { type Gap, type Pair, type PairTable, type SideShape, unsettled } from "../../link/pair";
import { type Assumption, attempt, ifCertain, Unresolved } from "../../model/certainty";
import { cached, uniqueBy } from "../../model/collections";
import { endOf, type Measurer, type RecordLayout } from "../../model/layout";
import { type NamedRecord, recordIn, withoutAliases } from "../../model/types";
import type { Target } from "../../targets/target";
import type { Assembly, Solution } from "../../workspace/dotnet/solution";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { excusingSymbol, type Retrial } from "./other-builds";

/** One side's way of laying records out. */
export interface Reader {
  readonly target: Target;
  readonly measurer: Measurer;
  /** For C#, the project whose other builds may lay a record out otherwise. */
  readonly assembly?: Assembly | undefined;
  layoutOf(named: NamedRecord): RecordLayout | Unresolved;
  /** An assumption that the build may overturn, so that the record might then agree with its twin. */
  doubtOn(named: NamedRecord, layout: RecordLayout, twin: Shape): Assumption | undefined;
}

/** A C# type and its twin, on one host and one device. */
export interface Meeting {
  readonly host: Reader;
  readonly device: Reader;
  readonly hostType: NamedRecord;
  readonly deviceType: NamedRecord;
  readonly evidence: string;
  readonly program: string;
  readonly nouns?: Pair["nouns"];
  /** Equal for two meetings of one pair that are graded alike. */
  readonly use: string;
  harmOf(divergence: Divergence, host: SideShape, device: SideShape): Harm;
}

/** With no assembly, nothing is doubted: both sides are then the same build of the same source. */
export function csharpReader(engine: DotnetEngine, assembly?: Assembly): Reader {
  return {
    target: engine.target,
    measurer: engine,
    layoutOf: ({ record }) => attempt(() => engine.layoutOf(record)),
    assembly,
    doubtOn: (named, { assumed }, twin) =>
      assembly && excusingSymbol(assumed, assembly, engine.target, (build) => retrialOf(named, twin, build, engine)),
  };
}

function retrialOf({ record }: NamedRecord, twin: Shape, build: Solution, { target }: DotnetEngine): Retrial {
  const type = instanceBehind(record);
  if (!type || type.args.length > 0 || type.outer?.args.length) return { outcome: "may agree", assumed: [] };
  const assembly = build.assemblyOf(record.span.file);
  const { compilation } = assembly;
  const part = compilation
    .definitionsNamed(nameOf(type.definition.parts[0].name))
    .flatMap(({ fullName, parts }) => (fullName === type.fullName ? parts : []))
    .find(({ file }) => file.file === record.span.file);
  if (!part) return { outcome: "absent", assumed: [] };
  const measurer = build.engineFor(assembly, target);
  const layout = ifCertain(() => measurer.layoutOf(measurer.recordOf(compilation.instanceOf(part))));
  const differs = layout && compare({ layout, measurer }, twin) !== undefined;
  return { outcome: differs ? "differs" : "may agree", assumed: layout?.assumed ?? [] };
}

export function nativeReader(view: View, workspace: Workspace, maySet = (_macro: string): boolean => false): Reader {
  return {
    target: view.target,
    measurer: view.engine,
    layoutOf: (named) => view.layoutOf(named),
    doubtOn(named, layout, twin) {
      const side = { view, named, shape: { layout, measurer: view.engine }, build: undefined, maySet };
      return assumptionExcusing(side, (shape) => compare(twin, shape), twin, workspace);
    },
  };
}

/** Whether the two are known to differ. Nothing is entered. */
export function diverges({
  host,
  device,
  hostType,
  deviceType,
}: Pick<Meeting, "host" | "device" | "hostType" | "deviceType">): boolean {
  const [ours, theirs] = [shapeIn(host, hostType, "host"), shapeIn(device, deviceType, "device")];
  return !("why" in ours || "why" in theirs) && compare(ours, theirs) !== undefined;
}

const HELD_HARMLESSLY: Harm = { severity: "info", consequence: "The record that holds it still agrees." };

/** Compares meetings, and enters the outcome for them and for the records inside them. */
export class Comparer {
  private readonly outcomes = new Map<Pair, Map<string, boolean>>();

  constructor(private readonly table: PairTable) {}

  /** Gives the pair if it diverges. `sizeHarm` is what a difference in size does to the record that holds these two. */
  enter(meeting: Meeting, sizeHarm?: Harm): Pair | undefined {
    const { host, device, hostType, deviceType, evidence, nouns, use } = meeting;
    const pair = this.table.of(hostType, deviceType, evidence, nouns);
    pair.programs.add(meeting.program);
    const key = [host.target.name, device.target.name, sizeHarm?.severity, use].join();
    const known = cached(this.outcomes, pair, () => new Map());
    return cached(known, key, () => this.judge(pair, meeting, sizeHarm)) ? pair : undefined;
  }

  private judge(pair: Pair, meeting: Meeting, sizeHarm: Harm | undefined): boolean {
    const { hostType, deviceType } = meeting;
    const [host, device] = [shapeIn(meeting.host, hostType, "host"), shapeIn(meeting.device, deviceType, "device")];
    if ("why" in host || "why" in device) {
      // Both sides of an ILGPU pair are one declaration, and often lack the same thing.
      pair.gaps.push(
        ...uniqueBy(
          [host, device].filter((side) => "why" in side),
          ({ why }) => why.reason,
        ),
      );
      return false;
    }
    const divergence = compare(host, device);
    const gap =
      divergence &&
      (doubtOn(meeting.host, hostType, host, device, "host") ??
        doubtOn(meeting.device, deviceType, device, host, "device"));
    if (gap) {
      pair.gaps.push(gap);
      return false;
    }
    pair.compared({ host, device, divergence });

    const harm = divergence && harmOf(divergence, host, device, meeting, sizeHarm);
    const members = membersIn(host);
    let blamed: Pair | undefined;
    for (const nested of nestedPairs(host, device).filter((each) => each.device.name)) {
      const { hostMember: member, isArray } = nested;
      const comesFirst = !divergence?.host || members.indexOf(member) <= members.indexOf(divergence.host);
      // In a union, one member's size moves no other.
      const moves =
        divergence?.kind === "size" ||
        (divergence?.host && divergence.kind !== "inner" && endOf(member) <= divergence.host.offsetBits);
      const sizeMatters = isArray || (comesFirst && moves);
      const evidence = `member '${member.name}' of the paired '${pair.host.name}'`;
      const inner = this.enter(
        { ...meeting, hostType: nested.host, deviceType: nested.device, evidence },
        (sizeMatters && harm) || HELD_HARMLESSLY,
      );
      if (sizeMatters ? comesFirst : divergence?.host === member) blamed ??= inner;
    }
    if (divergence && harm) pair.mismatches.push({ ...harm, host, device, divergence, blamed });
    return divergence !== undefined;
  }
}

function harmOf(
  divergence: Divergence,
  host: SideShape,
  device: SideShape,
  meeting: Meeting,
  sizeHarm: Harm | undefined,
): Harm {
  if (divergence.kind === "size" && sizeHarm) return sizeHarm;
  if (!isPaddedOut(divergence, host)) return meeting.harmOf(divergence, host, device);
  return { severity: "info", consequence: "The padding after it takes the upper bytes." };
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

function shapeIn(reader: Reader, named: NamedRecord, side: Gap["side"]): SideShape | Gap {
  const { target, measurer } = reader;
  const layout = reader.layoutOf(named);
  return layout instanceof Unresolved ? { why: layout, side, target } : { layout, measurer, target };
}

function doubtOn(
  reader: Reader,
  named: NamedRecord,
  { layout, target }: SideShape,
  twin: Shape,
  side: Gap["side"],
): Gap | undefined {
  const assumption = reader.doubtOn(named, layout, twin);
  return assumption && { why: unsettled(assumption), side, target };
}
