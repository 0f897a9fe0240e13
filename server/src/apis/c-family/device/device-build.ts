import type { Build, BuildOptions } from "../../../link/build";
import type { KernelUse } from "../../../link/harm";
import type { Crossing, Parameter } from "../../../link/ports";
import type { Device, KernelName } from "../../../link/side";
import { cached } from "../../../model/collections";
import type { Source } from "../../../model/source";
import { elementOf } from "../../../model/types";
import type { View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import { ViewSide } from "../side";
import { SlotUses } from "../slot-uses";
import { interfaceOf } from "./crossings";
import { kernelUseOf } from "./pointers";

const PASTED_VECTOR = /^(?:u?(?:char|short|int|long)|half|float|double)([A-Z_]\w*)$/;

const memberUses = new WeakMap<View, SlotUses>();
const kernelUses = new WeakMap<Crossing, KernelUse>();

/** An OpenCL, CUDA or HIP program, as one host builds it for one device. */
export class DeviceBuild extends ViewSide implements Build, Device {
  constructor(
    view: View,
    workspace: Workspace,
    readonly options: BuildOptions,
    readonly companions: readonly Source[] = [],
    /** The program's variables that hosts look up by name. */
    readonly namedVariables: readonly string[] = [],
  ) {
    super(view, workspace);
    this.builtAs = this;
  }

  get kernels(): KernelName[] {
    return interfaceOf(this.view).kernels.map(({ name, parameters }) => ({
      name: name.text,
      span: name.span,
      parameterCount: parameters.length,
    }));
  }

  get crossings(): readonly Crossing[] {
    return interfaceOf(this.view, this.namedVariables).crossings;
  }

  /** `float##WIDTH` is a vector whatever width the host chooses, so no record crosses there. */
  get unknownParameters(): Parameter[] {
    return interfaceOf(this.view).parameters.filter(({ type }) => {
      const element = elementOf(type);
      if (element.kind !== "unknown") return false;
      return !this.options.unsure.has(PASTED_VECTOR.exec(element.why.missingName ?? "")?.[1] ?? "");
    });
  }

  get memberUses(): SlotUses {
    const { view } = this;
    return cached(memberUses, view, () => new SlotUses(() => [view]));
  }

  after(later: Workspace): DeviceBuild | undefined {
    const view = this.viewAfter(later);
    return view && new DeviceBuild(view, later, this.options, this.companions, this.namedVariables);
  }

  useOf(crossing: Crossing): KernelUse {
    return cached(kernelUses, crossing, () => kernelUseOf(crossing, this.view));
  }
}
