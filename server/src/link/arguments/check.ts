import type { KernelPort } from "../../index/ports";
import type { Place } from "../../index/types";
import { unique, uniqueBy } from "../../model/collections";
import { countOf, listOf } from "../../model/text";
import type { KernelCall } from "../calls/effects";
import { bySite } from "../calls/handles";
import type { Kernel, Linked, LinkedBinding } from "../calls/linker";
import { areComparable } from "../coverage/comparable";
import type { ArgumentComparison, SkippedBinding } from "../coverage/ledger";
import { type Judged, standingFaults } from "./standing";
import { unsetArgumentsIn } from "./unset";
import { type Caller, type Insight, sizeVerdict, type Verdict, verdictOn } from "./verdict";

/** The kernels of one device. */
export interface Callees extends Insight {
  /** Those that a host may mean. None if the one that it means may be out of sight. */
  portsOf(kernel: Kernel): readonly KernelPort[];
  /** The same kernel, where a macro that the build may set is otherwise. */
  otherBuildsOf(port: KernelPort): readonly KernelPort[];
  /** Whether the type that a host passes is a typedef which the build may set otherwise. */
  restsOnGuess(binding: LinkedBinding): boolean;
  /** Whether the files of a call set arguments in code that a conditional leaves out of this build. */
  mayHideBindings(call: KernelCall): boolean;
}

/** A call whose arguments are not what its kernel takes. */
export interface CallFault extends Verdict {
  readonly callee: string;
  readonly subject: string;
  /** Completes "the call ...", for a fault that lies in the call alone. */
  readonly statement?: string | undefined;
  readonly place: Place;
  readonly kernelPlace: Place;
  /** The other kernels that the handle may be, which the call does not suit either. */
  readonly otherKernels: readonly Pick<KernelPort, "name" | "place">[];
  readonly program: string;
}

/** Compares what the hosts of one link pass with what the kernels of one device take. */
export class ArgumentCheck {
  constructor(
    private readonly host: Caller,
    private readonly device: Callees,
  ) {}

  get faults(): CallFault[] {
    const unset = this.unsetArguments();
    return [...this.wrongArguments(), ...unset];
  }

  wrongArguments(): CallFault[] {
    const { linker } = this.host;
    const judgeAll = (): Judged[] =>
      linker.bindings.filter(({ isConverted }) => !isConverted).map((each) => this.judge(each));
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
      this.portsOf(binding.kernels).map((port): ArgumentComparison => {
        const { given } = binding;
        const index = indexIn(port, binding);
        const wanted = index === undefined || isGroupedOtherwise(binding, port) ? undefined : port.parameters[index];
        if (this.verdictIn(port, binding) ?? sizeVerdict(given, this.host))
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

  private verdictIn(port: KernelPort, binding: LinkedBinding): Verdict | undefined {
    const index = indexIn(port, binding);
    if (index === undefined || isGroupedOtherwise(binding, port)) return undefined;
    return index < port.parameters.length
      ? verdictOn(binding.given, port, index, this.host, this.device)
      : this.surplus(binding, port);
  }

  private judge(binding: LinkedBinding): Judged {
    const { given, root } = binding;
    // A wrapper that is run by itself may be one that nothing calls, or not for these kernels.
    const ports = binding.isOpen ? [] : this.portsOf(binding.kernels);
    const [first] = ports;
    const index = first ? indexIn(first, binding) : binding.index;
    const parameter = index === undefined ? undefined : first?.parameters[index];
    const verdict = this.unanimous(ports, (port) => this.verdictIn(port, binding));
    const size = verdict?.severity === "error" ? undefined : sizeVerdict(given, this.host);
    const found = size ? { ...size, given: size.statement, wanted: "" } : verdict;
    const isSure = found && !binding.isMeantToFail && !this.device.restsOnGuess(binding);
    const numbered = `argument ${index}${parameter?.name ? ` ('${parameter.name}')` : ""}`;
    const subject = index === undefined ? "an argument" : numbered;
    return {
      binding,
      group: `${root} ${ports.map(({ name }) => name)}`,
      index,
      isSurplus: first !== undefined && (index ?? 0) >= first.parameters.length,
      fault: isSure ? faultOf(binding, ports, subject, found, parameter?.place) : undefined,
    };
  }

  private surplus({ arm, kernels }: LinkedBinding, { parameters, isVariadic }: KernelPort): Verdict | undefined {
    const { counted, model } = this.host.linker;
    // The host may have asked how many there are.
    const isCounted = kernels?.some((kernel) => counted.some(({ name }) => name === kernel.name));
    if (isVariadic || (arm && isCounted)) return undefined;
    const wanted = `the kernel has only ${countOf(parameters.length, "parameter")}`;
    return model.takes === "addresses"
      ? { severity: "warning", given: "passed", wanted, consequence: "It is ignored." }
      : { severity: "error", given: "set", wanted, consequence: "The runtime refuses the index." };
  }

  unsetArguments(): CallFault[] {
    const { linker } = this.host;
    const consequence =
      linker.model.takes === "addresses"
        ? "The runtime reads past the end of the array."
        : "The runtime refuses the launch.";
    const find = () =>
      unsetArgumentsIn(linker).flatMap(({ call, handle, mayBeSet }) => {
        const ports = this.portsOf(call.kernels);
        const verdict = this.unanimous(ports, ({ parameters, isVariadic }): Verdict | undefined => {
          const lacking = parameters.flatMap(({ name }, index) =>
            mayBeSet(index, name) ? [] : `${index} ('${name}')`,
          );
          if (lacking.length === 0 || isVariadic) return undefined;
          const given = `short of ${lacking.length > 1 ? "arguments" : "argument"} ${listOf(lacking)}`;
          return {
            severity: "error",
            given,
            wanted: `the kernel has ${countOf(parameters.length, "parameter")}`,
            consequence,
          };
        });
        const isSure = verdict && !linker.isHolderHandedOver(handle) && !this.device.mayHideBindings(call);
        return isSure ? { handle, fault: faultOf(call, ports, "the argument list", verdict, undefined) } : [];
      });
    const suspected = find();
    if (suspected.length === 0) return [];
    linker.runUsersOf(suspected.map(({ handle }) => handle));
    return find().map(({ fault }) => fault);
  }

  /** A handle that may be one of several kernels is at fault only if it suits none, in any build. */
  private unanimous(
    ports: readonly KernelPort[],
    verdictIn: (port: KernelPort) => Verdict | undefined,
  ): Verdict | undefined {
    if (!ports.every(verdictIn) || !ports.every((port) => this.device.otherBuildsOf(port).every(verdictIn)))
      return undefined;
    const verdicts = ports.map(verdictIn);
    return verdicts.find((each) => each?.severity !== "error") ?? verdicts[0];
  }

  /** None unless every kernel that the handle may be is found. */
  private portsOf(kernels: readonly Kernel[] = []): KernelPort[] {
    const lists = Array.from(bySite(kernels).values(), (names) => names.flatMap((each) => this.device.portsOf(each)));
    return lists.some(({ length }) => length === 0) ? [] : unique(lists.flat());
  }
}

function indexIn({ parameters }: KernelPort, { index, parameterName }: LinkedBinding): number | undefined {
  const named = parameters.findIndex(({ name }) => name === parameterName);
  return named >= 0 ? named : index;
}

/** A block may group the same bytes otherwise than the kernel's parameters do. */
function isGroupedOtherwise({ given: { block } }: LinkedBinding, { parameters }: KernelPort): boolean {
  return block !== undefined && block.length !== parameters.length;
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
  return {
    ...verdict,
    severity: isPresumed && verdict.severity === "error" ? "warning" : verdict.severity,
    otherKernels: others.map(({ name, place }) => ({ name, place })),
    subject,
    callee: first === undefined ? "this launch" : named,
    place,
    kernelPlace: parameterPlace ?? ports[0]?.place ?? place,
    program: ports[0]?.program ?? units.at(-1) ?? units[0],
  };
}
