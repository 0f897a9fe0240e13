import type { ArgumentFault } from "../../link/argument-fault";
import type { Progress, Sides } from "../../link/boundary";
import { PairTable } from "../../link/pair";
import type { SourceFile, Span } from "../../model/source";
import type { NamedRecord } from "../../model/types";
import type { DotnetTarget } from "../../targets/dotnet";
import type { Target } from "../../targets/target";
import type { Workspace } from "../../workspace/workspace";
import { Comparer } from "./comparer";

/** A native host, and the .NET that runs on it. */
export interface Runtime {
  readonly native: Target;
  readonly managed: DotnetTarget;
}

export interface DotnetSides {
  readonly runtimes: readonly Runtime[];
  readonly ilgpu: readonly DotnetTarget[];
}

/** A type or a member that ILGPU or the marshaller refuses at run time. */
export interface Refusal {
  readonly span: Span;
  readonly type?: string;
  readonly member?: string;
  /** A sentence without its full stop. */
  readonly reason: string;
  readonly target: Target;
  /** Where it crosses. */
  readonly crossesAt: Span;
}

export interface ImportName {
  readonly name: string;
  readonly library: string;
  readonly span: Span;
}

/** The C# of one run, and what is found to cross from it. */
export class DotnetSurvey {
  readonly table = new PairTable();
  readonly comparer = new Comparer(this.table);
  readonly argumentFaults: ArgumentFault[] = [];
  readonly refusals: Refusal[] = [];
  readonly unpaired: NamedRecord[] = [];
  readonly kernels: Span[] = [];
  readonly unmatchedImports: ImportName[] = [];
  importCount = 0;
  foreignImportCount = 0;

  constructor(
    readonly workspace: Workspace,
    readonly sides: Sides & DotnetSides,
    readonly files: readonly SourceFile[],
    readonly progress: Progress,
    readonly isWanted: (program: string) => boolean,
  ) {}
}
