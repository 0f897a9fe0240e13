import type { ClassType } from "../../index/types";
import type { HostRecord } from "../../link/blocks/block";
import { type BufferUses, bufferUsesIn, MAY_USE_BUFFER } from "../../link/blocks/buffers";
import type { FunctionCode } from "../../link/blocks/function-code";
import { COPIES_BYTES, type Handover, handoversIn, type Transfer, transfersIn } from "../../link/blocks/handovers";
import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import type { Target } from "../../targets/target";
import { isUnder, isVendoredName } from "../../workspace/paths";
import { mayMatter, scanText } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import { direct3dTransfers } from "../direct3d/calls";
import { DESCRIBES, type Described } from "../direct3d/descriptions";
import { openglTransfers } from "../opengl/calls";
import { vulkanTransfers } from "../vulkan/calls";
import type { PushRange } from "../vulkan/ranges";

const MODELS = [vulkanTransfers, openglTransfers, direct3dTransfers];
const TRANSFERS = new RegExp(MODELS.map(({ words }) => words.source).join("|"));
const USES_BUFFERS = new RegExp(
  [MAY_USE_BUFFER, ...MODELS.map((each) => each.bufferWords)].map(({ source }) => source).join("|"),
);
const MEASURES = /sizeof|SizeOf/;
/** A cast to a pointer, a view of a list, or a call that may copy bytes. */
const MAY_COPY = new RegExp(
  `\\*\\s?[)>]|(?:span|bytes|data)\\s?[({]|(?:${COPIES_BYTES.source})(?!_back)\\w*\\s?[<(]`,
  "i",
);

export type RecordHandover = Handover & { readonly record: HostRecord };

/** A file of host code, in whichever language, as the search for the twins of shaders' blocks sees it. */
export abstract class GraphicsHost {
  private ownRecords: readonly HostRecord[] | undefined;
  private ownTransfers: readonly Transfer[] | undefined;
  private ownMeasures: readonly RecordHandover[] | undefined;
  private ownDescribed: readonly Described[] | undefined;
  private ownBuffers: BufferUses | undefined;
  private ownCopies: readonly RecordHandover[] | undefined;

  constructor(
    readonly source: Source,
    protected readonly workspace: Workspace,
  ) {}

  /** The insides of its string literals. */
  get strings(): readonly string[] {
    return scanText(this.source).strings;
  }

  /** Its text without comments and strings. */
  get code(): string {
    return scanText(this.source).code;
  }

  get isVendored(): boolean {
    const { path } = this.source.file;
    const root = this.workspace.files.roots.find((each) => isUnder(each, path)) ?? "";
    return path.slice(root.length).split("/").some(isVendoredName);
  }

  /** Those that the file defines, nested and local ones too. */
  get records(): readonly HostRecord[] {
    this.ownRecords ??= this.findRecords();
    return this.ownRecords;
  }

  /** Its calls of an API that copy bytes to a shader. */
  get transfers(): readonly Transfer[] {
    this.ownTransfers ??= this.functionsWith(TRANSFERS).flatMap((code) => transfersIn(code, MODELS));
    return this.ownTransfers;
  }

  /** The records that it takes the size of, or gives to those calls. */
  get measures(): readonly RecordHandover[] {
    this.ownMeasures ??= this.withRecords([
      ...this.functionsWith(MEASURES).flatMap(handoversIn),
      ...this.transfers.flatMap(({ type }) => (type ? { type } : [])),
    ]);
    return this.ownMeasures;
  }

  /** The records that it casts memory to, or gives to a generic function that copies. Finding these takes longer. */
  get copies(): readonly RecordHandover[] {
    this.ownCopies ??= this.withRecords(this.functionsWith(MAY_COPY).flatMap(handoversIn));
    return this.ownCopies;
  }

  /** How it sizes and fills its buffers. */
  get buffers(): BufferUses {
    this.ownBuffers ??= bufferUsesIn(this.functionsWith(USES_BUFFERS), (code) =>
      MODELS.flatMap((model) => model.bufferStepsIn(code)),
    );
    return this.ownBuffers;
  }

  /** The strides and the counts of root constants that it gives Direct3D. */
  get described(): readonly Described[] {
    this.ownDescribed ??= mayMatter(() => DESCRIBES.test(this.code)) ? this.findDescribed() : [];
    return this.ownDescribed;
  }

  /** The headers that it includes and the project lacks, which a build may generate. */
  get absentHeaders(): string[] {
    const { graph } = this.workspace;
    return outlineOf(this.source)
      .directives.filter(
        (each) => each.name === "include" && each.operandText.startsWith('"') && !graph.includedAt(each),
      )
      .map(({ operandText }) => operandText.split('"')[1] ?? "");
  }

  /** Its push-constant ranges. Undefined if they are not all known. */
  get ranges(): readonly PushRange[] | undefined {
    return undefined;
  }

  /** Like `sees`, but also true of a header that leaves it to its includers to bring the other file in. */
  mayUse(other: Source): boolean {
    return this.sees(other);
  }

  /** False where the project's files show that the two are never in one program. */
  mayRunWith(_other: GraphicsHost): boolean {
    return true;
  }

  /** The first for which it is built. */
  abstract get target(): Target | undefined;
  /** Its strings that hold a shader's declarations. */
  abstract get shaderTexts(): readonly Source[];
  /** Whether its code can name what another file defines. */
  abstract sees(other: Source): boolean;
  abstract recordBehind(type: ClassType): HostRecord | undefined;
  /** Its functions whose text has some words. It may list too many. */
  protected abstract functionsWith(words: RegExp): FunctionCode[];
  protected abstract findRecords(): HostRecord[];
  protected abstract findDescribed(): Described[];

  private withRecords(handovers: readonly Handover[]): RecordHandover[] {
    return handovers.flatMap((handover) => {
      const record = this.recordBehind(handover.type);
      return record ? { ...handover, record } : [];
    });
  }
}
