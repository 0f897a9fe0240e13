import type { KernelPort } from "../../index/ports";
import { cached, unique } from "../../model/collections";
import { countOf } from "../../model/text";
import { bySite } from "../calls/handles";
import type { Kernel, LinkedBinding } from "../calls/linker";
import type { Callees } from "./check";
import { type Caller, type Verdict, verdictOn } from "./verdict";

/** How one binding suits the kernels of one device. */
export class Fits {
  private readonly misfits = new WeakMap<LinkedBinding, Map<KernelPort, boolean>>();

  constructor(
    readonly host: Caller,
    readonly device: Callees,
  ) {}

  /** None unless every kernel that the handle may be is found. */
  portsOf(kernels: readonly Kernel[] = []): KernelPort[] {
    const lists = Array.from(bySite(kernels).values(), (names) => names.flatMap((each) => this.device.portsOf(each)));
    return lists.some(({ length }) => length === 0) ? [] : unique(lists.flat());
  }

  verdictIn(port: KernelPort, binding: LinkedBinding): Verdict | undefined {
    const index = indexIn(port, binding);
    if (index === undefined || isGroupedOtherwise(binding, port)) return undefined;
    return index < port.parameters.length
      ? verdictOn(binding.given, port, index, this.host, this.device)
      : this.surplus(binding, port);
  }

  /** Whether a binding cannot be meant for a kernel, in any build. */
  isMisfit(port: KernelPort, binding: LinkedBinding): boolean {
    const known = cached(this.misfits, binding, () => new Map());
    return cached(known, port, () => {
      const verdict = this.unanimous([port], (each) => this.verdictIn(each, binding));
      return verdict?.severity === "error" && !binding.isMeantToFail && !this.device.restsOnGuess(binding);
    });
  }

  /** A handle that may be one of several kernels is at fault only if it suits none, in any build. */
  unanimous(ports: readonly KernelPort[], verdictIn: (port: KernelPort) => Verdict | undefined): Verdict | undefined {
    if (!ports.every(verdictIn) || !ports.every((port) => this.device.otherBuildsOf(port).every(verdictIn)))
      return undefined;
    const verdicts = ports.map(verdictIn);
    return verdicts.find((each) => each?.severity !== "error") ?? verdicts[0];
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
}

export function indexIn({ parameters }: KernelPort, { index, parameterName }: LinkedBinding): number | undefined {
  const named = parameters.findIndex(({ name }) => name === parameterName);
  return named >= 0 ? named : index;
}

/** A block may group the same bytes otherwise than the kernel's parameters do. */
export function isGroupedOtherwise({ given: { block } }: LinkedBinding, { parameters }: KernelPort): boolean {
  return block !== undefined && block.length !== parameters.length;
}
