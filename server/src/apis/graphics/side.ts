import { type BlockUse, harmToShader } from "../../link/blocks/harm";
import type { MemberUses } from "../../link/compare/byte-views";
import type { Divergence } from "../../link/compare/compare";
import type { Shape } from "../../link/compare/shape";
import type { Harm, KernelUse } from "../../link/harm";
import { type Crossing, findCrossing } from "../../link/ports";
import type { Device, Variants } from "../../link/side";
import { Unresolved } from "../../model/certainty";
import type { Measurer, RecordLayout } from "../../model/layout";
import { spanKey } from "../../model/source";
import type { NamedRecord } from "../../model/types";
import type { Target } from "../../targets/target";
import type { Workspace } from "../../workspace/workspace";
import type { Part } from "./parts";
import { type Form, isUsedIn, type Port } from "./ports";

type HostUse = Pick<BlockUse, "isUsedByHost" | "addedBytes">;

/** One record of a block, with the shaders that read it, as the device of a pair. */
export class ShaderSide implements Device {
  readonly target: Target;
  readonly measurer: Measurer;
  readonly crossings: readonly [Crossing];
  readonly noun = "the shader";
  readonly kernels = [];
  readonly unknownParameters = [];

  /** `stride` is set where the block holds an array of the record. */
  constructor(
    private readonly port: Port,
    private readonly form: Form,
    named: NamedRecord,
    private readonly stride?: string,
    private readonly hostUse: HostUse = { isUsedByHost: true, addedBytes: [] },
    private readonly startBytes = 0,
  ) {
    this.target = form.view.target;
    this.measurer = form.view.engine;
    this.crossings = [crossingOf(named)];
  }

  get isArrayElement(): boolean {
    return this.stride !== undefined;
  }

  /** The same for a part of the record. */
  forPart({ named, startBytes }: Part, hostUse: HostUse): ShaderSide {
    return new ShaderSide(this.port, this.form, named, this.stride, hostUse, startBytes);
  }

  /** Only edits to the host are followed: the blocks of an edited shader must be found again. */
  after({ files }: Workspace): ShaderSide | undefined {
    const { file } = this.crossings[0].named.record.span;
    return files.source(file.path)?.file === file ? this : undefined;
  }

  layoutOf(named: NamedRecord): RecordLayout | Unresolved {
    return this.form.view.layoutOf(named);
  }

  /** The values that are written out give forms of their own, among which the search has already chosen. */
  variantsOf(named: NamedRecord): Variants {
    const shapeIn = ({ view, block }: Form): Shape[] => {
      const isSame = (each: Crossing): boolean => spanKey(each.named.record.span) === spanKey(named.record.span);
      const found = findCrossing([crossingOf(view.recordOf(block))], isSame);
      const layout = found && view.layoutOf(found.named);
      return layout && !(layout instanceof Unresolved) ? [{ layout, measurer: view.engine }] : [];
    };
    const free = this.port.free.map(({ against, samples }) => ({ against, samples: samples.flatMap(shapeIn) }));
    return { others: [], free, unknown: undefined };
  }

  namesOf({ name }: NamedRecord): readonly string[] {
    return [name];
  }

  recordsNamed(name: string): readonly NamedRecord[] {
    const found = findCrossing(this.crossings, ({ named }) => named.name === name);
    return found ? [found.named] : [];
  }

  get memberUses(): MemberUses {
    return {
      of: ({ field: { name = "" } }) => {
        if (!this.uses(name)) return "unused";
        return this.port.readers.some(({ view }) => view.unit.takesBitsOf(name)) ? "bits" : "number";
      },
      isNamed: ({ name = "" }) => this.uses(name),
      hasInitialiser: () => false,
      isUnpacked: () => false,
      isComparedWithSize: () => false,
    };
  }

  useOf(): KernelUse {
    return {
      reach: this.stride ? "array" : "first-record",
      isHeader: false,
      membersNamed: new Set(),
      storesWhole: false,
    };
  }

  readonly harmOf = (divergence: Divergence, host: Shape, device: Shape): Harm => {
    const { stride, hostUse } = this;
    // A shader that writes a struct whole need name none of its members.
    const isWrittenWhole = !this.form.block.isReadOnly && this.uses(device.layout.record.name);
    const uses = (member: string): boolean => isWrittenWhole || this.uses(member);
    const takesBits = this.port.readers.some(({ view }) => view.unit.takesAnyBits);
    const harm = harmToShader(divergence, host, device, { uses, takesBits, stride, ...hostUse });
    if (this.startBytes === 0) return harm;
    const origin = `These offsets count from byte ${this.startBytes} of the block, where the host puts the struct.`;
    return { ...harm, consequence: [origin, harm.consequence ?? []].flat().join(" ") };
  };

  private uses(word: string): boolean {
    return this.form.view.unit.uses(word) || isUsedIn(this.port, word);
  }
}

function crossingOf(named: NamedRecord): Crossing {
  return { named, ports: [], holders: [] };
}
