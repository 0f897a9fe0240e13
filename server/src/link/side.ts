import type { Assumption, Unresolved } from "../model/certainty";
import type { Measurer, RecordLayout } from "../model/layout";
import type { SourceFile, Span } from "../model/source";
import type { NamedRecord, RecordBody } from "../model/types";
import type { Target } from "../targets/target";
import type { Workspace } from "../workspace/workspace";
import type { Code, MemberUses } from "./compare/byte-views";
import type { Divergence } from "./compare/compare";
import type { Shape } from "./compare/shape";
import type { Cut, Harm, HostUse, KernelUse } from "./harm";
import type { Argument, Crossing, Parameter } from "./ports";

/** The code of one side of a pair, on one target. This is all that the judge asks of a language. */
export interface Side {
  readonly target: Target;
  readonly measurer: Measurer;
  layoutOf(named: NamedRecord): RecordLayout | Unresolved;
  /** What other builds may make of a record that differs from its twin. */
  variantsOf(named: NamedRecord, shape: Shape, twin: Shape): Variants;
  /** Why a layout that agrees with its twin proves nothing: it rests on a guess that is likely to be wrong. */
  guessIn?(named: NamedRecord): Unresolved | undefined;
  /** For a record with no layout: its members, if only some of their types are unknown. */
  bodyWithUnknownsOf?(named: NamedRecord): RecordBody | undefined;
  definesMacro?(name: string): boolean;
  /** The same code and record as they are with another host. Undefined where the program is not built for that. */
  onHost?(host: Target, named: NamedRecord): { readonly side: Side; readonly named: NamedRecord } | undefined;
  /** A new record starts as zeros, its padding members too. */
  readonly clearsRecords?: boolean;
}

/** A record's layouts under each setting of its doubtful macros. These are not the configuration's variants. */
export interface Variants {
  /** One for each other layout, with the first assumption that it goes against. */
  readonly others: readonly { readonly shape: Shape; readonly against: Assumption }[];
  readonly free: readonly FreeMacro[];
  /** An assumption without which the record may agree with its twin, though no layout shows that. */
  readonly unknown: Assumption | undefined;
}

/** A macro that is a length, an alignment or a type, with the layouts that a few of its values give. */
export interface FreeMacro {
  readonly against: Assumption;
  readonly samples: readonly Shape[];
}

/** The variants of a side that can only tell whether some assumption excuses a mismatch. */
export function excusedBy(assumption: Assumption | undefined): Variants {
  return { others: [], free: [], unknown: assumption };
}

interface Names {
  /** Every name that a record goes by, without namespaces. */
  namesOf(named: NamedRecord): readonly string[];
  recordsNamed(name: string): readonly NamedRecord[];
}

export interface KernelName {
  readonly name: string;
  readonly span: Span;
  readonly parameterCount: number;
}

/** A device's program, as one host builds it for one target. */
export interface Device extends Side, Names {
  readonly kernels: readonly KernelName[];
  readonly crossings: readonly Crossing[];
  /** Those whose type could not be read, so that it is not known whether a record crosses there. */
  readonly unknownParameters: readonly Parameter[];
  readonly memberUses: MemberUses;
  /** What a message calls it, if not "the device". */
  readonly noun?: string;
  useOf(crossing: Crossing): KernelUse;
  /** The same build in a later state of the files. */
  after?(workspace: Workspace): Device | undefined;
  /** Set where it has no kernels, and grades a mismatch by rules of its own. */
  readonly harmOf?: (divergence: Divergence, host: Shape, device: Shape) => Harm;
}

/** A host's file on one target, as the grading of a kernel's pair sees it. */
export interface HostCode extends Side {
  /** What the whole host program does with a record. `isProven` says that it is known to be handed over. */
  useOf(named: NamedRecord, crossing: Crossing, device: Device, isProven: boolean): HostUse;
  /** What speaks for its handing over a record only as far as a member. */
  cutOf?(named: NamedRecord, member: string): Cut | undefined;
  memberUsesOf(named: NamedRecord): Code["host"];
  /** The same file in a later state of the files. */
  after?(workspace: Workspace): Host | undefined;
}

/** A host's file on one target, with all that tells which of its types is a twin. */
export interface Host extends HostCode, Names {
  /** What it passes to the kernels that it names. */
  readonly passed: readonly Argument[];
  /** The records that it copies into some buffer or other. */
  readonly uploaded: readonly NamedRecord[];
  /** The records that its own text names. */
  readonly ownRecords: readonly NamedRecord[];
  /** At least the records that have a `structlens:` comment. */
  readonly commented: readonly NamedRecord[];
  /** The records with a name whose `nearName` is this. */
  recordsNear(near: string): readonly NamedRecord[];
  /** The records that are defined in the same file as one, and that some code uses. */
  usedBeside?(named: NamedRecord): readonly NamedRecord[];
  /** Its own record for one that the same file has on another target. */
  counterpartOf(named: NamedRecord): NamedRecord | undefined;
  /** Whether it takes the record's size, or has a buffer class do that. */
  measures(named: NamedRecord): boolean;
  /** Whether its own text names the record, outside the definition. */
  mentions(named: NamedRecord): boolean;
  /** Whether the record has virtual functions or owns memory, unlike what a program copies to a device. */
  isBoundToHost(named: NamedRecord): boolean;
  reads(file: SourceFile): boolean;
  /** Whether any host file that reads a file uses one of the names. */
  isUsedThrough(file: SourceFile, names: readonly string[]): boolean;
}
