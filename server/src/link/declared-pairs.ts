import { nativeReader } from "../boundary/dotnet/comparer";
import type { AllSides, WholeBoundary } from "../boundary/whole";
import { type Assumption, Unresolved } from "../model/certainty";
import { groupBy, unique } from "../model/collections";
import { type Span, spanKey } from "../model/source";
import { ownHostOf } from "../targets/cuda";
import { dotnetOn, inScheme, isDotnet } from "../targets/dotnet";
import { findTarget } from "../targets/registry";
import type { Target } from "../targets/target";
import { buildableViews } from "../workspace/buildable";
import type { Configuration } from "../workspace/configuration/configuration";
import { listCSharpRecords } from "../workspace/dotnet/inspector";
import { selectedCSharp } from "../workspace/dotnet/sources";
import type { Listed } from "../workspace/listing";
import { wordsIn } from "../workspace/text-scan";
import { unqualified, type View } from "../workspace/view";
import type { Workspace } from "../workspace/workspace";
import type { DeclaredPair } from "./boundary";
import { compare } from "./compare/compare";
import type { Shape } from "./compare/shape";
import { Pair, type SideShape, type TypeName, unsettled } from "./pair";

type Declared = NonNullable<Configuration["written"]["pairs"]>[number];
interface Found extends Pick<Listed, "named" | "target" | "layout" | "measurer"> {
  /** An assumption that the build may overturn, so that the record might then agree with its twin. */
  readonly doubt?: (twin: Shape) => Assumption | undefined;
}

const EVIDENCE = "named in the configuration";
const READERS_TRIED = 4;

/** Applies the configuration's `pairs` and `nonPairs`, which overrule what the search found. */
export function withDeclaredPairs(boundary: WholeBoundary, workspace: Workspace, sides: AllSides): WholeBoundary {
  const { configuration } = workspace.flags.project;
  const { pairs: declared = [], nonPairs = [] } = configuration.written;
  if (declared.length + nonPairs.length === 0) return boundary;
  const isType = ({ name, span }: TypeName, wanted: string, pattern: string | undefined): boolean =>
    (name === wanted || lastPartOf(name) === wanted) && (!pattern || configuration.matches([pattern], span.file.path));
  const finder = new Finder(boundary, workspace, sides, isType);

  const outcomes = declared.map((entry) => finder.outcomeOf(entry));
  const made = outcomes.flatMap(({ pairs }, index) =>
    pairs.map((pair) => ({ pair, isForAllTargets: !declared[index]?.targets })),
  );
  const isSame = (a: TypeName, b: TypeName): boolean => spanKey(a.span) === spanKey(b.span);
  // Where the search found the same two, its pair knows how the kernels use them, and so the harm.
  const confirmed = (pair: Pair) =>
    made.find(
      (each) => each.isForAllTargets && isSame(each.pair.host, pair.host) && isSame(each.pair.device, pair.device),
    );
  const isOverruled = (pair: Pair): boolean =>
    nonPairs.some(
      (each) => isType(pair.host, each.host, each.hostFile) && isType(pair.device, each.device, each.deviceFile),
    ) ||
    (made.some((each) => isSame(each.pair.device, pair.device)) &&
      !isSame(pair.host, pair.device) &&
      !(confirmed(pair) && isSure(pair)));
  const kept = boundary.pairs.filter((pair) => !isOverruled(pair));
  const pairs = [
    ...kept,
    ...made.filter((each) => !kept.some((pair) => confirmed(pair) === each)).map(({ pair }) => pair),
  ];
  const paired = new Set(pairs.map(({ device }) => spanKey(device.span)));
  const standingFor = (own: Pair): Pair => kept.find((pair) => confirmed(pair)?.pair === own) ?? own;
  return {
    ...boundary,
    pairs,
    unpaired: boundary.unpaired.filter(({ record }) => !paired.has(spanKey(record.span))),
    declared: outcomes.map((outcome) => ({ ...outcome, pairs: outcome.pairs.map(standingFor) })),
  };
}

function isSure({ mismatches }: Pair): boolean {
  return mismatches.every(({ severity }) => severity !== "warning");
}

/** A type's name without its namespaces, in C++ or C#. */
export function lastPartOf(name: string): string {
  return unqualified(name).replace(/^[\w.]*\./, "");
}

class Finder {
  constructor(
    private readonly boundary: WholeBoundary,
    private readonly workspace: Workspace,
    private readonly sides: AllSides,
    private readonly isType: (type: TypeName, wanted: string, pattern: string | undefined) => boolean,
  ) {}

  outcomeOf({ host, hostFile, device, deviceFile, targets = [] }: Declared): DeclaredPair {
    const { sides } = this;
    const named = targets.flatMap((name) => findTarget(name) ?? []);
    const on = (side: string, usual: readonly Target[]): readonly Target[] =>
      named.some((target) => target.side === side) ? named.filter((target) => target.side === side) : usual;
    const onDevices = this.find(device, deviceFile, on("device", sides.devices));
    // A C# type with no twin on a device has it in a native library, and may reach that through the marshaller.
    const isNative = onDevices.length === 0;
    const runtimes = sides.runtimes.flatMap(({ managed }) =>
      isNative ? [inScheme(managed, "marshal"), managed] : managed,
    );
    const hostTargets = on("host", [...sides.hosts.targets, ...runtimes]);
    const hosts = this.find(host, hostFile, hostTargets);
    const devices =
      isNative && hosts.some(({ target }) => isDotnet(target))
        ? this.find(
            device,
            deviceFile,
            hostTargets.filter((target) => !isDotnet(target)),
          )
        : onDevices;

    const byDefinition = (found: readonly Found[]) => [
      ...groupBy(found, ({ named }) => spanKey(named.record.span)).values(),
    ];
    const pairs = byDefinition(hosts).flatMap((ours) =>
      byDefinition(devices).flatMap((theirs) => {
        const nameOf = ({ named: { name, record } }: Found): { name: string; span: Span } => ({
          name,
          span: record.span,
        });
        const pair = new Pair(nameOf(ours[0]), nameOf(theirs[0]), EVIDENCE);
        pair.programs.add(pair.device.span.file.path);
        for (const other of theirs) for (const each of crossingTo(other, ours)) judge(pair, each, other);
        return pair.targets.size > 0 || pair.gaps.length > 0 ? pair : [];
      }),
    );
    // With no host, it is not known whether to look for the twin on a device or in a native library.
    const natives = (): Found[] => this.find(device, deviceFile, sides.hosts.targets);
    const hasDevice = devices.length > 0 || (hosts.length === 0 && natives().length > 0);
    return { pairs, found: { host: hosts.length > 0, device: hasDevice } };
  }

  private find(name: string, pattern: string | undefined, targets: readonly Target[]): Found[] {
    const { workspace } = this;
    const word = /\w+/.exec(lastPartOf(name))?.[0] ?? name;
    const managed = targets.filter(isDotnet);
    const inCSharp = (managed.length > 0 ? selectedCSharp(workspace) : [])
      .filter(({ text }) => text.includes(word))
      .flatMap((file) => listCSharpRecords(workspace, file, managed));
    const inViews = this.viewsNaming(
      word,
      targets.filter((target) => !isDotnet(target)),
    ).flatMap((view) =>
      (name.includes("<") ? view.instancesOf(word) : view.recordsNamed(word)).map((named) => {
        const layout = view.layoutOf(named);
        const doubt = (twin: Shape) =>
          layout instanceof Unresolved ? undefined : nativeReader(view, workspace).doubtOn(named, layout, twin);
        return { named, target: view.target, layout, measurer: view.engine, doubt };
      }),
    );
    return [...inCSharp, ...inViews].filter(({ named }) =>
      this.isType({ name: named.name, span: named.record.span }, name, pattern),
    );
  }

  /** A device's as the search built them, with their hosts' options. */
  private viewsNaming(word: string, targets: readonly Target[]): View[] {
    const { workspace, sides, boundary } = this;
    const sources = workspace.sources.filter((source) => source.text.includes(word) && wordsIn(source).has(word));
    const readers = unique(sources.flatMap((source) => workspace.readersOf(source).slice(0, READERS_TRIED)));
    const hosts = {
      targets: targets.filter(({ side }) => side === "host"),
      areDefaults: sides.hosts.areDefaults && sides.hosts.targets.every((each) => targets.includes(each)),
    };
    const hostViews = readers.flatMap((reader) =>
      workspace.hasRole(reader, "host") ? buildableViews(workspace, reader, hosts) : [],
    );
    const deviceViews = targets
      .filter(({ side }) => side === "device")
      .flatMap((target) => {
        const alike = boundary.builds.filter(
          ({ view }) => view.target.dialect === target.dialect && view.unit.entriesNamed(word).length > 0,
        );
        const own = alike.filter(({ view }) => view.target === target);
        if (alike.length > 0)
          return (own.length > 0 ? own : alike).flatMap(({ view }) => workspace.view({ ...view.recipe, target }) ?? []);
        return readers.flatMap(
          (reader) =>
            (workspace.languageOf(reader).isCompiledFor(target) && workspace.deviceView(reader, target)) || [],
        );
      });
    return [...hostViews, ...deviceViews];
  }
}

/** The host's layouts that meet one of the twin's. Nothing shows which of C#'s two reaches a library, so one that agrees will do. */
function crossingTo(theirs: Found, all: readonly Found[]): Found[] {
  const ours = all.filter(({ target }) => meet(target, theirs.target));
  if (theirs.target.side === "device") return ours;
  const agrees = (each: Found): boolean => hasLayout(each) && hasLayout(theirs) && !compare(each, theirs);
  const chosen = ours.find(agrees) ?? ours.find(hasLayout) ?? ours[0];
  return chosen ? [chosen] : [];
}

/** Whether two targets can be in one running program. */
function meet(host: Target, other: Target): boolean {
  if (other.system === "opencl") return true;
  const machine = other.dialect ? ownHostOf(other) : other;
  if (!isDotnet(host)) return other.side === "device" && machine === host;
  return machine?.system === host.system && dotnetOn(machine, "managed")?.processor === host.processor;
}

function hasLayout(found: Found): found is Found & SideShape {
  return !(found.layout instanceof Unresolved);
}

function judge(pair: Pair, host: Found, device: Found): void {
  const divergence = hasLayout(host) && hasLayout(device) ? compare(host, device) : undefined;
  for (const [side, { layout, target, doubt }, twin] of [
    ["host", host, device],
    ["device", device, host],
  ] as const) {
    const assumption = divergence && hasLayout(twin) && doubt?.(twin);
    const why = assumption ? unsettled(assumption) : layout;
    if (why instanceof Unresolved) return void pair.gaps.push({ why, side, target });
  }
  if (!hasLayout(host) || !hasLayout(device)) return;
  pair.compared({ host, device, divergence });
  if (divergence) pair.mismatches.push({ severity: "error", host, device, divergence, blamed: undefined });
}
