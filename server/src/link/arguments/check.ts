import type { KernelPort, ParameterPort } from "../../index/ports";
import { isNumber, type Place } from "../../index/types";
import { bestBy, uniqueBy } from "../../model/collections";
import { countOf, listOf } from "../../model/text";
import type { KernelCall } from "../calls/effects";
import type { Kernel, Linked, LinkedBinding } from "../calls/linker";
import { areComparable } from "../coverage/comparable";
import type { ArgumentComparison, SkippedBinding } from "../coverage/ledger";
import { Fits, indexIn, isGroupedOtherwise } from "./fits";
import { type ArgumentList, firstUnsetIn, listsIn } from "./lists";
import { type NearMiss, NearMisses } from "./near-misses";
import { KernelSetters } from "./setters";
import { type Judged, settledPlaces, settlingAmong, standingFaults } from "./standing";
import { unsetArgumentsIn } from "./unset";
import { type Caller, type Insight, sizeVerdict, type Verdict } from "./verdict";

/** The kernels of one device. */
export interface Callees extends Insight {
  /** Those that a host may mean. None if the one that it means may be out of sight. */
  portsOf(kernel: Kernel): readonly KernelPort[];
  /** All those that a unit may run. */
  portsInReachOf(unit: string): readonly KernelPort[];
  /** The same kernel, where a macro that the build may set is otherwise. */
  otherBuildsOf(port: KernelPort): readonly KernelPort[];
  /** Whether a kernel, or one of its parameters, lies under a conditional. */
  isConditional(port: KernelPort): boolean;
  /** Whether a parameter's type is written out as one of the language's own, with no macro or typedef. */
  hasPlainType(port: KernelPort, index: number): boolean;
  /** Whether the type that a host passes is a typedef which the build may set otherwise. */
  restsOnGuess(binding: LinkedBinding): boolean;
  /**
   * Whether the files of a call set arguments in code that a conditional leaves out of this build. With a handle's name,
   * only if such code may be for that handle.
   */
  mayHideBindings(call: KernelCall, handleName?: string): boolean;
}

/** A call whose arguments are not what its kernel takes. */
export interface CallFault extends Verdict {
  readonly callee: string;
  /** Those that `callee` stands for. */
  readonly kernelNames: readonly string[];
  readonly subject: string;
  /** Completes "the call ...", for a fault that lies in the call alone. */
  readonly statement?: string | undefined;
  readonly place: Place;
  readonly kernelPlace: Place;
  /** The other kernels that the handle may be, which the call does not suit either. */
  readonly otherKernels: readonly Pick<KernelPort, "name" | "place">[];
  /** For a fault in a wrapper, the calls of that wrapper. */
  readonly calls?: readonly Place[];
  readonly program: string;
}

const SUITS_NONE = "The handle may be other kernels too, but these arguments together suit none of them.";
const SERVES_NONE = "No other calls give this kernel what it takes.";
const CLOSEST = "The handle was not traced, but these arguments suit no kernel, and no others suit this one.";

/** Compares what the hosts of one link pass with what the kernels of one device take. */
export class ArgumentCheck {
  private readonly fits: Fits;

  constructor(
    private readonly host: Caller,
    private readonly device: Callees,
  ) {
    this.fits = new Fits(host, device);
  }

  get faults(): CallFault[] {
    const unset = this.unsetArguments();
    const found = [...this.wrongArguments(), ...unset];
    return [...found, ...this.nearMisses(found)];
  }

  wrongArguments(): CallFault[] {
    const { linker } = this.host;
    const judgeAll = (): Judged[] => {
      const lists = listsIn(linker.bindings);
      return linker.bindings.filter(({ isConverted }) => !isConverted).map((each) => this.judge(each, lists.get(each)));
    };
    const suspected = judgeAll().filter(({ fault }) => fault);
    if (suspected.length === 0) return [];
    linker.runUsersOf(suspected.map(({ binding }) => binding.handle));
    return standingFaults(
      judgeAll().filter(({ fault, binding }) => !fault || !linker.isHolderHandedOver(binding.handle)),
    );
  }

  /** Each binding against each kernel that it may be for, which tells the account what has been checked. */
  get comparisons(): ArgumentComparison[] {
    return this.settled.flatMap((binding) =>
      this.fits.portsOf(binding.kernels).map((port): ArgumentComparison => {
        const { given } = binding;
        const index = indexIn(port, binding);
        const wanted = index === undefined || isGroupedOtherwise(binding, port) ? undefined : port.parameters[index];
        if (this.fits.verdictIn(port, binding) ?? sizeVerdict(given, this.host))
          return { binding, port, index, outcome: "does not suit" };
        return {
          binding,
          port,
          index,
          outcome: wanted && areComparable(given, wanted, this.host) ? "suits" : "unknown",
        };
      }),
    );
  }

  /** The bindings that were compared with nothing, since some kernel that they may be for was not found. */
  get skipped(): SkippedBinding[] {
    return this.settled.flatMap((binding) => {
      const kernels = binding.kernels ?? [];
      const lost = kernels.filter((kernel) => this.device.portsOf(kernel).length === 0).map(({ name }) => name);
      return lost.length > 0 ? { binding, lost, ports: kernels.flatMap((kernel) => this.device.portsOf(kernel)) } : [];
    });
  }

  private get settled(): LinkedBinding[] {
    return this.host.linker.bindings.filter(({ isConverted, isOpen }) => !isConverted && !isOpen);
  }

  private judge(binding: LinkedBinding, list: ArgumentList = []): Judged {
    const { given, root } = binding;
    // A wrapper that is run by itself may be one that nothing calls, or not for these kernels.
    const all = binding.isOpen ? [] : this.fits.portsOf(binding.kernels);
    const verdictAmong = (ports: readonly KernelPort[]): Verdict | undefined =>
      this.fits.unanimous(ports, (port) => this.fits.verdictIn(port, binding));
    const certain = verdictAmong(all);
    const ports = certain ? all : this.closestTo(list, binding, all);
    const [first] = ports;
    const index = first ? indexIn(first, binding) : binding.index;
    const parameter = index === undefined ? undefined : first?.parameters[index];
    const likely = ports.length < all.length ? verdictAmong(ports) : undefined;
    const verdict = certain ?? (likely && { ...likely, severity: "warning" as const, consequence: SUITS_NONE });
    const size = verdict?.severity === "error" ? undefined : sizeVerdict(given, this.host);
    const found = size ? { ...size, given: size.statement, wanted: "" } : verdict;
    const isSure = found && !binding.isMeantToFail && !this.device.restsOnGuess(binding);
    return {
      binding,
      group: `${root} ${all.map(({ name }) => name)}`,
      index,
      isSurplus: first !== undefined && (index ?? 0) >= first.parameters.length,
      mayBeBuiltOtherwise: () => all.some((port) => this.mayBeBuiltToSuit(port, binding)),
      fault: isSure ? faultOf(binding, ports, subjectOf(index, parameter), found, parameter?.place) : undefined,
    };
  }

  private mayBeBuiltToSuit(port: KernelPort, binding: LinkedBinding): boolean {
    const { given } = binding;
    const index = indexIn(port, binding) ?? 0;
    const wanted = port.parameters[index];
    if (this.device.isConditional(port)) return true;
    // A host may choose its floats' width by replacing a word in the kernel's text.
    if (given.type.kind === "float" && wanted?.type.kind === "float") return true;
    const isOtherSort = wanted?.sort === "value" ? given.isBuffer : isNumber(given.type);
    return wanted !== undefined && !isOtherSort && !this.device.hasPlainType(port, index);
  }

  /** Where a list suits none of the kernels that it may be for, the one that it suits best. Otherwise all of them. */
  private closestTo(list: ArgumentList, binding: LinkedBinding, ports: KernelPort[]): KernelPort[] {
    const { fits } = this;
    if (ports.length < 2 || !ports.some((port) => fits.isMisfit(port, binding))) return ports;
    const misfitsIn = (port: KernelPort): number => list.filter((each) => fits.isMisfit(port, each)).length;
    return ports.every(misfitsIn) ? bestBy(ports, (port) => -misfitsIn(port)).slice(0, 1) : ports;
  }

  /** `found` are the faults that are certain, whose kernels need no second finding. */
  private nearMisses(found: readonly CallFault[]): CallFault[] {
    const { linker } = this.host;
    // An array of addresses has entries of which nothing is known, and these make no bindings.
    if (linker.model.takes === "addresses") return [];
    const blamed = new Set(found.flatMap(({ kernelNames }) => kernelNames));
    const find = (): NearMiss[] => {
      const search = new NearMisses(this.fits, listsIn(linker.bindings), new KernelSetters(linker));
      const isHidden = (binding: LinkedBinding): boolean => this.device.mayHideBindings(binding, binding.handleName);
      return [...search.traced, ...search.untraced].filter(
        ({ port, list }) => !blamed.has(port.name) && !list.slice(0, 1).some(isHidden),
      );
    };
    const suspected = find();
    if (suspected.length === 0) return [];
    linker.runUsersOf(suspected.map(({ list }) => list[0]?.handle));
    const settling = settlingAmong(linker.bindings);
    return find().flatMap(({ port, list, misfit }) => {
      const binding = misfit ?? list.at(-1);
      const verdict = misfit ? this.fits.verdictIn(port, misfit) : shortOf([firstUnsetIn(list)], port);
      if (!binding || !verdict) return [];
      const parameter = misfit && port.parameters[misfit.index ?? 0];
      const subject = misfit ? subjectOf(misfit.index, parameter) : "the argument list";
      const consequence = binding.kernels ? SERVES_NONE : CLOSEST;
      const fault = faultOf(
        binding,
        [port],
        subject,
        { ...verdict, severity: "warning", consequence },
        parameter?.place,
      );
      return { ...fault, place: settledPlaces(binding, settling).at(-1) ?? fault.place };
    });
  }

  unsetArguments(): CallFault[] {
    const { linker } = this.host;
    const consequence =
      linker.model.takes === "addresses"
        ? "The runtime reads past the end of the array."
        : "The runtime refuses the launch.";
    const find = () =>
      unsetArgumentsIn(linker).flatMap(({ call, handle, mayBeSet }) => {
        const ports = this.fits.portsOf(call.kernels);
        const verdict = this.fits.unanimous(ports, (port): Verdict | undefined => {
          const lacking = port.parameters.flatMap((parameter, index) => (mayBeSet(index, parameter) ? [] : index));
          return lacking.length === 0 || port.isVariadic ? undefined : { ...shortOf(lacking, port), consequence };
        });
        const isSure = verdict && !linker.isHolderHandedOver(handle) && !this.device.mayHideBindings(call);
        return isSure ? { handle, fault: faultOf(call, ports, "the argument list", verdict, undefined) } : [];
      });
    const suspected = find();
    if (suspected.length === 0) return [];
    linker.runUsersOf(suspected.map(({ handle }) => handle));
    return find().map(({ fault }) => fault);
  }
}

function subjectOf(index: number | undefined, parameter: ParameterPort | undefined): string {
  if (index === undefined) return "an argument";
  return parameter?.name ? `argument ${index} ('${parameter.name}')` : `argument ${index}`;
}

function shortOf(indices: readonly number[], { parameters }: KernelPort): Verdict {
  const lacking = indices.map((index) => `${index} ('${parameters[index]?.name}')`);
  return {
    severity: "error",
    given: `short of ${lacking.length > 1 ? "arguments" : "argument"} ${listOf(lacking)}`,
    wanted: `the kernel has ${countOf(parameters.length, "parameter")}`,
  };
}

function faultOf(
  { places, units, isPresumed }: Linked<KernelCall>,
  ports: readonly KernelPort[],
  subject: string,
  verdict: Verdict,
  parameterPlace: Place | undefined,
): CallFault {
  const place = places.at(-1) ?? places[0];
  const [first, ...others] = uniqueBy(ports, ({ name }) => name);
  const named = `kernel '${first?.name}'${others.length > 0 ? ` and ${countOf(others.length, "other")}` : ""}`;
  const isPresumption = isPresumed || ports.some((port) => port.isPresumed);
  return {
    ...verdict,
    kernelNames: ports.map(({ name }) => name),
    severity: isPresumption && verdict.severity === "error" ? "warning" : verdict.severity,
    otherKernels: others.map(({ name, place }) => ({ name, place })),
    subject,
    callee: first === undefined ? "this launch" : named,
    place,
    kernelPlace: parameterPlace ?? ports[0]?.place ?? place,
    program: ports[0]?.program ?? units.at(-1) ?? units[0],
  };
}
