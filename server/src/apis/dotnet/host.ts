import { scanOf } from "../../languages/csharp/scan";
import type { DotnetEngine } from "../../layout/dotnet/engine";
import type { Argument } from "../../link/ports";
import type { Host } from "../../link/side";
import { nearName } from "../../link/twins/likeness";
import { hasPairComment, lastPartOf } from "../../link/twins/stated";
import { unique } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import type { NamedRecord } from "../../model/types";
import type { Compilation } from "../../semantics/csharp/compilation";
import type { Assembly } from "../../workspace/dotnet/solution";
import { nearest } from "../../workspace/paths";
import { CSharpSide } from "./side";

/** A C# file that launches kernels, on one runtime. It sees the structs of its project, and of those that it refers to. */
export class CSharpHost extends CSharpSide implements Host {
  readonly uploaded: readonly NamedRecord[] = [];
  readonly ownRecords: readonly NamedRecord[] = [];
  private readonly compilations: readonly Compilation[];

  constructor(
    private readonly file: SourceFile,
    assembly: Assembly,
    engine: DotnetEngine,
    readonly passed: readonly Argument[],
  ) {
    super(engine, assembly);
    this.compilations = [assembly.compilation, ...assembly.compilation.input.references()];
  }

  get commented(): readonly NamedRecord[] {
    return this.typeNamesIn(hasPairComment).flatMap((name) => this.recordsNamed(name));
  }

  namesOf({ name }: NamedRecord): readonly string[] {
    return [lastPartOf(name)];
  }

  /** Sibling programs in one project may each have a struct of the name, and the nearest is meant. */
  recordsNamed(name: string): readonly NamedRecord[] {
    const records = this.compilations.flatMap((compilation) =>
      compilation
        .definitionsNamed(name)
        .filter(({ keyword, typeParameters }) => keyword === "struct" && typeParameters.length === 0)
        .map(({ parts }) => this.measurer.named(compilation.instanceOf(parts[0]))),
    );
    const best = nearest(this.file.path, records, ({ span }) => span.file.path);
    return best.length === 1 ? best : [];
  }

  recordsNear(near: string): readonly NamedRecord[] {
    const names = this.typeNamesIn(() => true).filter((name) => nearName(name) === near);
    return names.flatMap((name) => this.recordsNamed(name));
  }

  /** Each runtime is a host of its own, with its own choice of twins. */
  counterpartOf(named: NamedRecord): NamedRecord {
    return named;
  }

  /** C# leaves sizes to its libraries. */
  measures(): boolean {
    return false;
  }

  /** With `var`, a file can use any struct without naming it. */
  mentions(): boolean {
    return true;
  }

  isBoundToHost(): boolean {
    return false;
  }

  /** It shares no file with a kernel. */
  reads(): boolean {
    return false;
  }

  isUsedThrough(): boolean {
    return false;
  }

  private typeNamesIn(isWanted: (file: SourceFile) => boolean): string[] {
    const files = this.compilations.flatMap((each) => each.input.files()).filter(isWanted);
    return unique(files.flatMap((file) => [...scanOf(file).typeNames]));
  }
}
