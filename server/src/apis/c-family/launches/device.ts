import { portOf } from "../../../extract/c-family/ports";
import { UnitFacts } from "../../../extract/c-family/unit";
import type { KernelPort } from "../../../index/ports";
import type { ClassType, TypeFact } from "../../../index/types";
import type { Callees } from "../../../link/arguments/check";
import type { Boundary } from "../../../link/boundary";
import type { KernelCall } from "../../../link/calls/effects";
import type { Kernel, LinkedBinding } from "../../../link/calls/linker";
import { compare } from "../../../link/compare/compare";
import type { Shape } from "../../../link/compare/shape";
import { conditionsAround } from "../../../link/coverage/unseen";
import { ifCertain, mergeAssumptions } from "../../../model/certainty";
import { cached } from "../../../model/collections";
import type { Measurer } from "../../../model/layout";
import { spanKey } from "../../../model/source";
import { type RecordType, recordIn } from "../../../model/types";
import { isDoubtful, viewsOtherwise } from "../../../workspace/doubt";
import { parametersOf } from "../../../workspace/kernel-parameters";
import type { Workspace } from "../../../workspace/workspace";
import { interfaceOf } from "../device/crossings";
import { guardsAt } from "../device/guards";
import { reachOf } from "../device/pointers";
import { type BuiltKernel, kernelsIn } from "./kernel-finder";

const BUILT_IN_TYPE = /^(unsigned|(u?(char|short|int|long)|float|double)\d*|image\w+_t|sampler_t)$/;
const TAKES_BITS = /^(as_\w+|__\w+_as_\w+)$/;

export interface MeasuredRecord {
  readonly record: RecordType;
  readonly measurer: Measurer;
}

/** What only the language of the hosts can tell. */
export interface LaunchingHosts extends Pick<Callees, "restsOnGuess">, Partial<Pick<Callees, "mayHideBindings">> {
  /** Those that a host may mean. None if the one that it means may be out of sight. */
  kernelsFor(kernel: Kernel): readonly BuiltKernel[];
  /** All those of the programs that a unit may run. */
  kernelsInReachOf?(unit: string): readonly BuiltKernel[];
  recordOf(type: ClassType): MeasuredRecord | undefined;
}

export function recordBehind(unit: UnitFacts | undefined, fact: TypeFact | undefined): MeasuredRecord | undefined {
  const own = unit && fact?.kind === "class" ? unit.typeBehind(fact) : undefined;
  const record = own && recordIn(own);
  return record && unit && { record, measurer: unit.view.engine };
}

/** The kernels of one device, as the hosts of one link see them. */
export class DeviceKernels implements Callees {
  private readonly ports = new Map<string, readonly KernelPort[]>();
  private readonly built = new Map<KernelPort, BuiltKernel>();
  private readonly otherBuilds = new Map<KernelPort, readonly KernelPort[]>();
  private readonly pairs: ReadonlySet<string>;

  constructor(
    private readonly workspace: Workspace,
    pairs: Boundary["pairs"],
    private readonly hosts: LaunchingHosts,
  ) {
    this.pairs = new Set(pairs.map(({ host, device }) => `${spanKey(host.span)} ${spanKey(device.span)}`));
  }

  portsOf(kernel: Kernel): readonly KernelPort[] {
    const { name, unit } = kernel;
    const typeArguments = kernel.kind === "function" ? kernel.typeArguments : [];
    return cached(this.ports, JSON.stringify([kernel.kind, name, unit, typeArguments]), () => {
      const ports = this.hosts.kernelsFor(kernel).map((each) => this.portOf(each, typeArguments));
      // Options that are not known decide which parameters it has.
      return ports.some((port) => port.isPresumed && this.headOf(port).includes("#")) ? [] : ports;
    });
  }

  portsInReachOf(unit: string): readonly KernelPort[] {
    return cached(this.ports, unit, () => this.hosts.kernelsInReachOf?.(unit).map((each) => this.portOf(each)) ?? []);
  }

  otherBuildsOf(port: KernelPort): readonly KernelPort[] {
    return cached(this.otherBuilds, port, () => {
      const { workspace } = this;
      const { kernel, view, options, isPresumed } = this.builtOf(port);
      const unsure = options?.unsure;
      const mayDefineAnything = isPresumed || options?.mayDefineAnything;
      // A conditional may choose between two heads for one body.
      const guards = guardsAt(kernel.name.offset, kernel.name.source)
        .filter((word) => /^\D/.test(word) && word !== "defined")
        .map((macro) => ({ macro, value: view.compileOptions.defines?.findLast(({ name }) => name === macro)?.value }));
      const others = mergeAssumptions(parametersOf(kernel, view, view.scopeAround(kernel)).assumed, guards)
        .filter((each) => mayDefineAnything || unsure?.has(each.macro) || isDoubtful(each, view, workspace))
        .flatMap((each) => viewsOtherwise(each, unsure?.get(each.macro) ?? [], view, workspace));
      return [...others, ...view.otherBuilds.map((other) => other.view)].flatMap((other) =>
        kernelsIn(other, port.name).map((each) => this.portOf({ kernel: each, view: other })),
      );
    });
  }

  isConditional(port: KernelPort): boolean {
    const { source, offset } = this.builtOf(port).kernel.name;
    return conditionsAround(offset, source).length > 0 || this.headOf(port).includes("#");
  }

  hasPlainType(port: KernelPort, index: number): boolean {
    const { type, typeText = "" } = port.parameters[index] ?? {};
    const words: readonly string[] = this.headOf(port).match(/\w+/g) ?? [];
    const [word = ""] = typeText.split(/\W/);
    return type?.kind !== "class" && BUILT_IN_TYPE.test(word) && words.includes(word);
  }

  /** As it is written, from the kernel's name to its body. */
  private headOf(port: KernelPort): string {
    const { file, offset } = this.builtOf(port).kernel.name.span;
    return file.text.slice(offset, file.text.indexOf("{", offset));
  }

  restsOnGuess(binding: LinkedBinding): boolean {
    return this.hosts.restsOnGuess(binding);
  }

  mayHideBindings(call: KernelCall, handleName?: string): boolean {
    return this.hosts.mayHideBindings?.(call, handleName) ?? false;
  }

  readsAsBits(port: KernelPort, index: number): boolean {
    const { kernel, view } = this.builtOf(port);
    const name = port.parameters[index]?.name;
    const tokens = view.bodyOf(kernel)?.tokens ?? [];
    return tokens.some(
      ({ text }, at) => text === name && tokens[at + 1]?.text === ")" && TAKES_BITS.test(tokens[at - 2]?.text ?? ""),
    );
  }

  readsAsArray(port: KernelPort, index: number): boolean {
    const { kernel, view } = this.builtOf(port);
    const parameter = interfaceOf(view).parameters.find((each) => each.kernel === kernel && each.index === index);
    return parameter !== undefined && reachOf(parameter, view) === "array";
  }

  readsAsDeclared(port: KernelPort, index: number): boolean {
    const { kernel, view } = this.builtOf(port);
    const name = port.parameters[index]?.name;
    const tokens = view.bodyOf(kernel)?.tokens ?? [];
    const uses = tokens.flatMap(({ text }, at) => (text === name ? at : []));
    const isPick = (at: number): boolean =>
      ["[", "->"].includes(tokens[at + 1]?.text ?? "") && tokens[at - 1]?.text !== "&";
    return (
      uses.length > 0 && uses.every(isPick) && !tokens.some(({ text }) => TAKES_BITS.test(text) || text === "union")
    );
  }

  arePaired(type: ClassType, port: KernelPort, index: number): boolean {
    const [ours, theirs] = this.recordsOf(type, port, index);
    return (
      ours !== undefined &&
      theirs !== undefined &&
      this.pairs.has(`${spanKey(ours.record.span)} ${spanKey(theirs.record.span)}`)
    );
  }

  partingOf(type: ClassType, port: KernelPort, index: number): string | undefined {
    const [ours, theirs] = this.recordsOf(type, port, index).map((each): Shape | undefined => {
      const layout = each && ifCertain(() => each.measurer.layoutOf(each.record));
      return layout && { layout, measurer: each.measurer };
    });
    const divergence = ours && theirs && ifCertain(() => compare(ours, theirs));
    return divergence && (divergence.host?.name ?? "");
  }

  private recordsOf(type: ClassType, port: KernelPort, index: number): (MeasuredRecord | undefined)[] {
    return [
      this.hosts.recordOf(type),
      recordBehind(UnitFacts.of(this.builtOf(port).view), port.parameters[index]?.type),
    ];
  }

  private portOf(built: BuiltKernel, typeArguments?: readonly TypeFact[]): KernelPort {
    const port = { ...portOf(built.kernel, built.view, typeArguments), isPresumed: built.isPresumed };
    this.built.set(port, built);
    return port;
  }

  private builtOf(port: KernelPort): BuiltKernel {
    return this.built.get(port) as BuiltKernel;
  }
}
