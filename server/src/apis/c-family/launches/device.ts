import { portOf } from "../../../extract/c-family/ports";
import { UnitFacts } from "../../../extract/c-family/unit";
import { routinesNamed } from "../../../flow/routines";
import type { KernelPort } from "../../../index/ports";
import type { ClassType, TypeFact } from "../../../index/types";
import type { Device } from "../../../link/arguments/check";
import type { Boundary } from "../../../link/boundary";
import type { Kernel, LinkedBinding } from "../../../link/calls/linker";
import { compare } from "../../../link/compare/compare";
import type { Shape } from "../../../link/compare/shape";
import { ifCertain } from "../../../model/certainty";
import { cached, unique } from "../../../model/collections";
import { spanKey } from "../../../model/source";
import { type RecordType, recordIn } from "../../../model/types";
import type { Target } from "../../../targets/target";
import { isDoubtful, viewsOtherwise } from "../../../workspace/doubt";
import { parametersOf } from "../../../workspace/kernel-parameters";
import type { View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import { type BuiltKernel, KernelFinder, kernelsIn } from "./kernel-finder";
import type { Link } from "./links";

const INCLUDE_GUARD = /_H(PP)?_*$/;
/** A name such as `u64` means the same under any setting. */
const NAMES_ITS_WIDTH = /^cl_|(8|16|32|64)(_t)?$/;
const TAKES_BITS = /^(as_\w+|__\w+_as_\w+)$/;

/** The kernels of one device, as the hosts of one link see them. */
export class DeviceKernels implements Device {
  private readonly finder: KernelFinder;
  private readonly ports = new Map<string, readonly KernelPort[]>();
  private readonly built = new Map<KernelPort, BuiltKernel>();
  private readonly otherBuilds = new Map<KernelPort, readonly KernelPort[]>();
  private readonly pairs: ReadonlySet<string>;

  constructor(
    private readonly workspace: Workspace,
    boundary: Boundary,
    private readonly link: Link,
    target: Target,
  ) {
    this.finder = new KernelFinder(boundary, target);
    this.pairs = new Set(boundary.pairs.map(({ host, device }) => `${spanKey(host.span)} ${spanKey(device.span)}`));
  }

  portsOf(kernel: Kernel): readonly KernelPort[] {
    const { name, unit } = kernel;
    const typeArguments = kernel.kind === "function" ? kernel.typeArguments : [];
    return cached(this.ports, JSON.stringify([kernel.kind, name, unit, typeArguments]), () => {
      const view = this.link.facts.unitAt(unit)?.view;
      if (!view || (kernel.kind === "function" && this.link.linker.model.takes === "sizes")) return [];
      // A kernel that the host names as a function is read in the host's own pass.
      const routines = kernel.kind === "function" ? routinesNamed(name, view) : [];
      const own = routines.flatMap(({ definition }) => (definition.isKernel ? { kernel: definition, view } : []));
      return (own.length > 0 ? own : this.finder.named(name, view)).map((each) => this.portOf(each, typeArguments));
    });
  }

  otherBuildsOf(port: KernelPort): readonly KernelPort[] {
    return cached(this.otherBuilds, port, () => {
      const { workspace } = this;
      const { kernel, view, options } = this.builtOf(port);
      const { unsure, mayDefineAnything } = options ?? {};
      const others = parametersOf(kernel, view, view.scopeAround(kernel))
        .assumed.filter((each) => mayDefineAnything || unsure?.has(each.macro) || isDoubtful(each, view, workspace))
        .flatMap((each) => viewsOtherwise(each, unsure?.get(each.macro) ?? [], view, workspace));
      return [...others, ...view.otherBuilds.map((other) => other.view)].flatMap((other) =>
        kernelsIn(other, port.name).map((each) => this.portOf({ kernel: each, view: other })),
      );
    });
  }

  restsOnGuess({ given: { type, size }, units }: LinkedBinding): boolean {
    const names = [...(type.aliases ?? []), ...(size?.measured?.aliases ?? [])].filter(
      (name) => !NAMES_ITS_WIDTH.test(name),
    );
    const views = unique(units).flatMap((unit) => this.link.facts.unitAt(unit)?.view ?? []);
    const isGuessIn = (view: View): boolean =>
      names
        .flatMap((name) => view.unit.entriesNamed(name))
        .some(
          ({ item, assumed }) =>
            !item.tokens[0]?.span.file.builtIn &&
            assumed.some((each) => !INCLUDE_GUARD.test(each.macro) && isDoubtful(each, view, this.workspace)),
        );
    return views.some(isGuessIn);
  }

  readsAsBits(port: KernelPort, index: number): boolean {
    const { kernel, view } = this.builtOf(port);
    const name = port.parameters[index]?.name;
    const tokens = view.bodyOf(kernel)?.tokens ?? [];
    return tokens.some(
      ({ text }, at) => text === name && tokens[at + 1]?.text === ")" && TAKES_BITS.test(tokens[at - 2]?.text ?? ""),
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
      const layout = each && ifCertain(() => each.view.engine.layoutOf(each.record));
      return layout && { layout, measurer: each.view.engine };
    });
    const divergence = ours && theirs && ifCertain(() => compare(ours, theirs));
    return divergence && (divergence.host?.name ?? "");
  }

  private recordsOf(
    type: ClassType,
    port: KernelPort,
    index: number,
  ): ({ view: View; record: RecordType } | undefined)[] {
    const recordOf = (unit: UnitFacts | undefined, fact: TypeFact | undefined) => {
      const own = unit && fact?.kind === "class" ? unit.typeBehind(fact) : undefined;
      const record = own && recordIn(own);
      return record && unit && { view: unit.view, record };
    };
    return [
      recordOf(this.link.facts.unitAt(type.unit), type),
      recordOf(UnitFacts.of(this.builtOf(port).view), port.parameters[index]?.type),
    ];
  }

  private portOf(built: BuiltKernel, typeArguments?: readonly TypeFact[]): KernelPort {
    const port = portOf(built.kernel, built.view, typeArguments);
    this.built.set(port, built);
    return port;
  }

  private builtOf(port: KernelPort): BuiltKernel {
    return this.built.get(port) as BuiltKernel;
  }
}
