import { type Crossing, isIndirect } from "../apis/c-family/device/crossings";
import { type KernelUse, kernelUseOf } from "../apis/c-family/device/kernel-use";
import { mayEscape } from "../apis/c-family/host/escapes";
import type { HostFile } from "../apis/c-family/host/host-file";
import { mentionsIn, namesOf } from "../apis/c-family/host/host-use";
import { onlySizesDeviceMemory } from "../apis/c-family/host/scratch";
import { SlotUses } from "../apis/c-family/slot-uses";
import type { Build } from "../apis/opencl/builds";
import { Unresolved } from "../model/certainty";
import { cached, unique } from "../model/collections";
import type { Source } from "../model/source";
import type { NamedRecord } from "../model/types";
import { settledLayoutOf, stopIn } from "../workspace/settled-layout";
import { scanText, wordsIn } from "../workspace/text-scan";
import { RestsOnFlag, type View } from "../workspace/view";
import type { Workspace } from "../workspace/workspace";
import type { Code } from "./compare/byte-views";
import { compare, type Divergence, nestedPairs } from "./compare/compare";
import { membersIn } from "./compare/shape";
import { excuseFor, type Side } from "./excuse";
import { type Harm, type HostUse, harmOf } from "./harm";
import { definitionKey, type Gap, type Pair, type PairTable, type SideShape } from "./pair";
import { prefixHarmOf } from "./prefixes";
import type { Twin } from "./twins/choose";

/** A twin and a crossing type on one host target and one device target. */
export interface Match {
  readonly host: HostFile;
  readonly hostView: View;
  readonly twin: Twin;
  readonly build: Build;
  readonly crossing: Crossing;
}

/** How many other host files are read to learn how a member is filled. */
const HOSTS_SEARCHED = 8;

/** How many files may see a type for all its uses to be followed. */
const READERS_FOLLOWED = 16;
const MAKES_BUFFER = /\b(clCreateBuffer|cl::Buffer|cuMemAlloc|hipMalloc)\b/;
const PASSES_ARGUMENT = /\b(clSetKernelArg|setArg|cuLaunchKernel|hipModuleLaunchKernel)\b/;

const deviceUses = new WeakMap<View, SlotUses>();

/** Compares matches, and enters the outcome for them and for the records inside them. */
export class Judge {
  private readonly kernelUses = new Map<Crossing, KernelUse>();
  /** The pairs met in the current match, where one record may be held many times over. */
  private readonly entered = new Set<Pair>();
  private readonly codes = new WeakMap<Match, Code>();
  private readonly agreeing = new Map<Pair, Set<string>>();

  constructor(
    private readonly table: PairTable,
    private readonly workspace: Workspace,
  ) {}

  judge(match: Match): void {
    this.entered.clear();
    this.enter(match, match.twin.named, match.crossing.named, match.twin.evidence, undefined);
  }

  /** Gives the pair if it diverges. `inherited` is the harm of the record that holds these two. */
  private enter(
    match: Match,
    hostType: NamedRecord,
    deviceType: NamedRecord,
    evidence: string,
    inherited: Harm | undefined,
  ): Pair | undefined {
    const { hostView, build } = match;
    const pair = this.table.of(hostType, deviceType, evidence);
    pair.tiedBy(match.twin);
    pair.programs.add(build.view.recipe.main.file.path);
    if (this.entered.has(pair)) return pair.mismatches.length > 0 ? pair : undefined;
    this.entered.add(pair);
    const code = this.codeOf(match);
    const [host, device] = unlessAlwaysApart(shapeIn(hostView, hostType), shapeIn(build.view, deviceType), code);
    if ("why" in host || "why" in device) {
      pair.gaps.push(...[host, device].filter((side) => "why" in side));
      return undefined;
    }
    const hostSide = { view: hostView, named: hostType, shape: host, build: undefined };
    const deviceSide = { view: build.view, named: deviceType, shape: device, build };
    const divergence = compare(host, device, code);
    const gap = divergence
      ? excuseFor(hostSide, deviceSide, (ours, theirs) => compare(ours, theirs, code), this.workspace)
      : (this.guessIn(hostSide) ?? this.guessIn(deviceSide));
    if (gap) {
      pair.gaps.push(gap);
      return undefined;
    }
    pair.compared({ host, device, divergence });
    if (!divergence) {
      // Thousands of kernels can share one header, and what it holds need be gone through only once.
      const seen = cached(this.agreeing, pair, () => new Set());
      const targets = `${host.target.name} ${device.target.name}`;
      if (seen.has(targets)) return undefined;
      seen.add(targets);
    }

    const harm = divergence ? (inherited ?? this.harmOf(match, divergence, host, device)) : undefined;
    const members = membersIn(host);
    let blamed: Pair | undefined;
    for (const nested of nestedPairs(host, device).filter((each) => each.host.name && each.device.name)) {
      const holder = `member '${nested.hostMember.name}' of the paired '${pair.host.name}'`;
      const inner = this.enter(match, nested.host, nested.device, holder, harm ?? HELD_HARMLESSLY);
      const comesFirst = !divergence?.host || members.indexOf(nested.hostMember) <= members.indexOf(divergence.host);
      if (comesFirst) blamed ??= inner;
    }
    if (!divergence || !harm) return undefined;
    pair.mismatches.push({ ...harm, host, device, divergence, blamed });
    return pair;
  }

  private codeOf(match: Match): Code {
    const { host, hostView, build } = match;
    const hostViewsWith = (word: string): View[] => {
      const others = this.readersOf(match).filter(
        (source) => source !== host.source && !this.workspace.isHeader(source) && wordsIn(source).has(word),
      );
      const nearby = others.slice(0, HOSTS_SEARCHED);
      return [hostView, ...nearby.flatMap((source) => this.workspace.hostView(source, hostView.target) ?? [])];
    };
    return cached(this.codes, match, () => ({
      host: new SlotUses(hostViewsWith),
      device: cached(deviceUses, build.view, () => new SlotUses(() => [build.view])),
    }));
  }

  /** Any host file that sees the twin's definition may be the one that fills the buffer. */
  private readersOf({ host, twin }: Match): Source[] {
    const definer = host.reached.find(({ file }) => file === twin.named.record.span.file) ?? host.source;
    return unique([host.source, ...this.workspace.graph.reaching(definer)]).filter((source) =>
      this.workspace.hasRole(source, "host"),
    );
  }

  /** An agreement proves nothing if it rests on a macro that is likely to be otherwise. */
  private guessIn({ view, named }: Side): Gap | undefined {
    const layout = settledLayoutOf(view, named, this.workspace);
    return layout instanceof Unresolved ? gapIn(view, layout) : undefined;
  }

  private harmOf(match: Match, divergence: Divergence, host: SideShape, device: SideShape): Harm {
    const { crossing, build, twin } = match;
    const kernelUse = cached(this.kernelUses, crossing, () =>
      kernelUseOf(crossing.uses, build.view, crossing.otherWays),
    );
    const { device: uses } = this.codeOf(match);
    const asPrefix = prefixHarmOf({ divergence, host, device, crossing, reach: kernelUse.reach }, build.view, uses);
    const harm = asPrefix ?? harmOf(divergence, host, device, crossing, this.hostUseOf(match), kernelUse);
    if (twin.sure || harm.severity !== "error") return harm;
    const caveat = `The two were paired on less than sure evidence (${twin.evidence}).`;
    return { severity: "warning", consequence: [harm.consequence, caveat].filter(Boolean).join(" ") };
  }

  private hostUseOf(match: Match): HostUse {
    const { host, hostView, twin, build, crossing } = match;
    const readers = this.readersOf(match);
    const names = namesOf(twin.named, hostView);
    const { measured, other } = mentionsIn(readers, names);
    // A CUDA file's kernels name the type too, so there only a `sizeof` shows that the host deals in it.
    const isSamePass = hostView.recipe.main === build.view.recipe.main;
    if (isSamePass && isIndirect(crossing) && measured === 0) return "ignores";
    if (other > 0 && !isSamePass && this.isKeptOnHost(match, readers, names)) return "keeps";
    if (other > 0 || crossing.holders.length > 0) return "fills";
    if (measured > 0) return onlySizesDeviceMemory(readers, names) ? "measures" : "fills";
    // A file that measures nothing at all is a sketch, and says nothing of how the type will be used.
    return !twin.proven && scanText(host.source).code.includes("sizeof") ? "ignores" : "fills";
  }

  /** Whether a twin that only looks like the device's type is the host's own, beside buffers that are made otherwise. */
  private isKeptOnHost(
    { host, hostView, twin, crossing }: Match,
    readers: Source[],
    names: readonly string[],
  ): boolean {
    const isLookAlike = !twin.proven && definitionKey(twin.named) !== definitionKey(crossing.named);
    const { code } = scanText(host.source);
    // A file that makes no buffer, or passes none, is a sketch or leaves that to code that is not in sight.
    const isComplete = MAKES_BUFFER.test(code) && PASSES_ARGUMENT.test(code);
    if (!isLookAlike || !isComplete || crossing.holders.length > 0 || readers.length > READERS_FOLLOWED) return false;
    const views = readers
      .filter((source) => !this.workspace.isHeader(source))
      .flatMap((source) =>
        source === host.source ? hostView : (this.workspace.hostView(source, hostView.target) ?? []),
      );
    const texts = readers.flatMap((source) => {
      const view = views.find(({ unit }) => unit.sources.includes(source));
      return view ? { source, view } : [];
    });
    return texts.length === readers.length && !mayEscape(names, texts);
  }
}

const HELD_HARMLESSLY: Harm = { severity: "info", consequence: "The record that holds it still agrees." };

function gapIn({ target }: View, why: Unresolved): Gap {
  return { why, side: target.side, target };
}

function shapeIn(view: View, named: NamedRecord): SideShape | Gap {
  const layout = stopIn(view) ?? view.layoutOf(named);
  return layout instanceof Unresolved ? gapIn(view, layout) : { layout, measurer: view.engine, target: view.target };
}

/** Every layout that a side may have under the flags of the build's scripts. None if one is not known. */
function candidatesOf(side: SideShape | Gap): SideShape[] {
  if (!("why" in side)) return [side];
  const candidates = side.why instanceof RestsOnFlag ? side.why.candidates : [];
  const shapes = candidates.flatMap(({ view, layout }) =>
    layout instanceof Unresolved ? [] : { layout, measurer: view.engine, target: side.target },
  );
  return shapes.length === candidates.length ? shapes : [];
}

/** A doubtful flag excuses nothing where the pair differs with it and without. The sides are then those without. */
function unlessAlwaysApart(
  host: SideShape | Gap,
  device: SideShape | Gap,
  code: Code,
): [SideShape | Gap, SideShape | Gap] {
  if (!("why" in host || "why" in device)) return [host, device];
  const [hosts, devices] = [candidatesOf(host), candidatesOf(device)];
  const mayAgree = hosts.some((ours) => devices.some((theirs) => !compare(ours, theirs, code)));
  return hosts[0] && devices[0] && !mayAgree ? [hosts[0], devices[0]] : [host, device];
}
