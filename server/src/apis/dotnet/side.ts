import { nameOf } from "../../languages/csharp/syntax";
import { type DotnetEngine, instanceBehind } from "../../layout/dotnet/engine";
import type { Code } from "../../link/compare/byte-views";
import { compare } from "../../link/compare/compare";
import type { Shape } from "../../link/compare/shape";
import type { HostUse } from "../../link/harm";
import { excusedBy, type HostCode, type Side, type Variants } from "../../link/side";
import { type Assumption, attempt, ifCertain, type Unresolved } from "../../model/certainty";
import type { RecordLayout } from "../../model/layout";
import type { NamedRecord } from "../../model/types";
import { dotnetOn } from "../../targets/dotnet";
import type { Target } from "../../targets/target";
import type { Assembly, Solution } from "../../workspace/dotnet/solution";
import { excusingSymbol, type Retrial } from "./other-builds";

/** C# on one runtime, as one side of its pairs. */
export class CSharpSide implements HostCode {
  readonly target: Target;
  readonly clearsRecords = true;

  /**
   * `assembly` is the project whose other builds may lay a record out otherwise. Without it nothing is doubted, as
   * where both sides are one build of one source. `excuse` is a symbol that is known to do away with any mismatch.
   */
  constructor(
    readonly measurer: DotnetEngine,
    readonly assembly?: Assembly,
    private readonly excuse?: Assumption,
  ) {
    this.target = measurer.target;
  }

  layoutOf({ record }: NamedRecord): RecordLayout | Unresolved {
    return attempt(() => this.measurer.layoutOf(record));
  }

  variantsOf(named: NamedRecord, { layout }: Shape, twin: Shape): Variants {
    const { assembly, measurer, target } = this;
    const retry = (build: Solution): Retrial => retrialOf(named, twin, build, measurer);
    return excusedBy(this.excuse ?? (assembly && excusingSymbol(layout.assumed, assembly, target, retry)));
  }

  onHost(host: Target, { record }: NamedRecord): { side: Side; named: NamedRecord } | undefined {
    const { assembly, measurer } = this;
    const target = dotnetOn(host, measurer.target.scheme, measurer.target.version);
    const type = instanceBehind(record);
    const processor = assembly?.project?.evaluation.properties.get("PlatformTarget")?.text ?? "";
    // Windows is the only 32-bit x86 system that the runtime supports.
    if (host.system !== "windows" || !assembly || !target || !type || processor.endsWith("64")) return undefined;
    const engine = assembly.solution.engineFor(assembly, target);
    return { side: new CSharpSide(engine, assembly), named: engine.named(type) };
  }

  /** What C# does with a record is not followed, so it is taken to fill each member as that is declared. */
  useOf(): HostUse {
    return "fills";
  }

  memberUsesOf(): Code["host"] {
    return { of: () => "number" };
  }
}

function retrialOf({ record }: NamedRecord, twin: Shape, build: Solution, { target }: DotnetEngine): Retrial {
  const type = instanceBehind(record);
  if (!type || type.args.length > 0 || type.outer?.args.length) return { outcome: "may agree", assumed: [] };
  const assembly = build.assemblyOf(record.span.file);
  const { compilation } = assembly;
  const part = compilation
    .definitionsNamed(nameOf(type.definition.parts[0].name))
    .flatMap(({ fullName, parts }) => (fullName === type.fullName ? parts : []))
    .find(({ file }) => file.file === record.span.file);
  if (!part) return { outcome: "absent", assumed: [] };
  const measurer = build.engineFor(assembly, target);
  const layout = ifCertain(() => measurer.layoutOf(measurer.recordOf(compilation.instanceOf(part))));
  const differs = layout && compare({ layout, measurer }, twin) !== undefined;
  return { outcome: differs ? "differs" : "may agree", assumed: layout?.assumed ?? [] };
}
