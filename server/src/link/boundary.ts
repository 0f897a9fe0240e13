import { uniqueBy } from "../model/collections";
import { type Source, type Span, spanKey } from "../model/source";
import type { NamedRecord } from "../model/types";
import type { Target } from "../targets/target";
import type { Hosts } from "../workspace/buildable";
import type { Workspace } from "../workspace/workspace";
import type { ArgumentFault } from "./argument-fault";
import type { Build } from "./build";
import type { Entry } from "./coverage/entry";
import { Ledger } from "./coverage/ledger";
import type { NarrowDifference } from "./coverage/narrow-hosts";
import { Judge } from "./judge";
import { definitionKey, type Pair, PairTable } from "./pair";
import type { Parameter } from "./ports";
import type { KernelName } from "./side";

/** The targets that a request checks, on each side. */
export interface Sides {
  readonly hosts: Hosts;
  readonly devices: readonly Target[];
  readonly devicesAreDefaults: boolean;
}

export type Progress = (phase: string, done: number, total: number) => void;

export const SILENT: Progress = () => {};

/** What came of one entry in the configuration's `pairs`. */
export interface DeclaredPair {
  readonly found: { readonly host: boolean; readonly device: boolean };
  readonly pairs: readonly Pair[];
}

/** A type or a member that a runtime refuses to pass. */
export interface Refusal {
  readonly span: Span;
  readonly type?: string;
  readonly member?: string;
  /** A sentence without its full stop. */
  readonly reason: string;
  readonly target: Target;
  /** Set where some runtimes take it all the same. */
  readonly severity?: "warning";
  /** Where it crosses. */
  readonly crossesAt: Span;
}

/** A host's declaration of a function in a native library. */
export interface ImportName {
  readonly name: string;
  readonly library: string;
  readonly span: Span;
}

/** Everything that crosses between the hosts of a workspace and its devices and libraries. */
export interface Boundary {
  readonly pairs: readonly Pair[];
  /** Crossing types for which no host type was found. */
  readonly unpaired: readonly NamedRecord[];
  /** Kernel parameters whose type could not be read, so that it is not known whether a record crosses there. */
  readonly unknownParameters: readonly Parameter[];
  /** Every type, kernel and import, checked or not. It is empty where only some programs were searched. */
  readonly account: readonly Entry[];
  /** The first few pairs that would differ on a 32-bit host. This too is empty then. */
  readonly narrowDifferences: readonly NarrowDifference[];
  readonly declared?: readonly DeclaredPair[];
  /** Each program on each device. */
  readonly builds: readonly Build[];
  /** The programs that a host file compiles at run time, as it builds them on one of its targets. */
  readonly buildsLoadedBy: (host: Source, target: Target) => readonly Build[];
  readonly argumentFaults: readonly ArgumentFault[];
  readonly refusals: readonly Refusal[];
  /** The imports for which no native function was found. */
  readonly unmatchedImports: readonly ImportName[];
}

/** A boundary in the making: what one run is asked for, and what each API adds to it. */
export class Survey<Targets extends Sides = Sides> {
  readonly table = new PairTable();
  readonly judge = new Judge(this.table);
  readonly builds: Build[] = [];
  readonly loaders: Boundary["buildsLoadedBy"][] = [];
  readonly kernels: KernelName[] = [];
  readonly unpaired: NamedRecord[] = [];
  readonly unknownParameters: Parameter[] = [];
  readonly argumentFaults: ArgumentFault[] = [];
  readonly refusals: Refusal[] = [];
  readonly unmatchedImports: ImportName[] = [];
  readonly ledger = new Ledger();

  /** `isWanted` limits the work to some of the programs that pairs list. */
  constructor(
    readonly workspace: Workspace,
    readonly sides: Targets,
    readonly progress: Progress,
    readonly isWanted: (program: string) => boolean,
  ) {}

  get boundary(): Boundary {
    const { table, builds, loaders, argumentFaults, refusals } = this;
    return {
      pairs: table.all,
      unpaired: uniqueBy(this.unpaired, definitionKey).filter((named) => !table.covers(named)),
      unknownParameters: uniqueBy(this.unknownParameters, ({ span }) => spanKey(span)),
      account: [],
      narrowDifferences: [],
      builds,
      buildsLoadedBy: (host, target) => loaders.flatMap((buildsOf) => buildsOf(host, target)),
      argumentFaults,
      refusals,
      unmatchedImports: this.unmatchedImports,
    };
  }
}
