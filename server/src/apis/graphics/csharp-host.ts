import { CSharpFacts } from "../../extract/csharp/facts";
import type { ClassType } from "../../index/types";
import type { HostRecord } from "../../link/blocks/block";
import { FunctionCode } from "../../link/blocks/function-code";
import { Classes } from "../../link/calls/classes";
import { definitionKey } from "../../link/pair";
import { cached, unique, uniqueBy } from "../../model/collections";
import type { Source, SourceFile } from "../../model/source";
import type { Instance } from "../../semantics/csharp/types";
import type { Target } from "../../targets/target";
import { readerOf } from "../../workspace/dotnet/mentions";
import { solutionOf } from "../../workspace/dotnet/solution";
import { selectedCSharp } from "../../workspace/dotnet/sources";
import { BUFFER_HEAD } from "../../workspace/shaders/hlsl-text";
import { mayMatter, scanText, wordsIn } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import { describedInCSharp } from "../direct3d/csharp-descriptions";
import type { Described } from "../direct3d/descriptions";
import { CSharpHost } from "../dotnet/host";
import { hostsOfAssembly } from "../dotnet/platforms/hosts";
import { stringsIn } from "../dotnet/strings";
import type { AllSides, Runtime } from "../dotnet/survey";
import { Values } from "../dotnet/usage/values";
import { csharpRangesIn } from "../vulkan/csharp-ranges";
import type { PushRange } from "../vulkan/ranges";
import { GraphicsHost } from "./host";
import { DECLARES_FOR_SHADER } from "./host-text";

/** The C# files of a workspace, each as a host of shaders. */
export class CSharpHosts {
  private readonly facts = new Map<Runtime, { facts: CSharpFacts; classes: Classes }>();
  private readonly hosts = new Map<SourceFile, CSharpFile>();
  private ownValues: Values | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly sides: AllSides,
  ) {
    for (const file of sides.runtimes.length > 0 ? selectedCSharp(workspace) : []) {
      const source = workspace.files.source(file.path);
      if (source) this.hosts.set(file, new CSharpFile(source, this, workspace));
    }
  }

  get all(): GraphicsHost[] {
    return [...this.hosts.values()];
  }

  at(file: SourceFile): GraphicsHost | undefined {
    return this.hosts.get(file);
  }

  /** What the code's expressions stand for, on the first runtime. */
  get values(): Values | undefined {
    const [runtime] = this.sides.runtimes;
    this.ownValues ??= runtime && new Values(this.workspace, runtime.managed);
    return this.ownValues;
  }

  recordOf({ definition }: Instance): HostRecord | undefined {
    const [{ file, name }] = definition.parts;
    return this.at(file.file)?.records.find(({ named }) => named.span.offset === name.offset);
  }

  factsOn(runtime: Runtime): { facts: CSharpFacts; classes: Classes } {
    return cached(this.facts, runtime, () => {
      const facts = new CSharpFacts(this.workspace, runtime.managed);
      return { facts, classes: new Classes(facts) };
    });
  }
}

class CSharpFile extends GraphicsHost {
  private ownRuntimes: readonly Runtime[] | undefined;

  constructor(
    source: Source,
    private readonly hosts: CSharpHosts,
    workspace: Workspace,
  ) {
    super(source, workspace);
  }

  get target(): Target | undefined {
    return this.runtimes[0]?.managed;
  }

  override get ranges(): readonly PushRange[] | undefined {
    return csharpRangesIn(this.source, () => this.functionsMentioning(["PushConstantRange", "VkPushConstantRange"]));
  }

  get shaderTexts(): readonly Source[] {
    const { file, text } = this.source;
    if (!mayMatter(() => /\b(uniform|buffer)\s+\w+(\s|\\[nr]|["+])*\{/.test(text) || BUFFER_HEAD.test(text))) return [];
    const { tokens } = solutionOf(this.workspace).assemblyOf(file).compilation.outline(file);
    return stringsIn(tokens).filter((each) => DECLARES_FOR_SHADER.test(each.text));
  }

  /** C# has no includes, and a whole project would tie too much. So a file sees those whose types it names. */
  sees(other: Source): boolean {
    const names = Array.from(scanText(other).code.matchAll(/\bstruct\s+(\w+)/g), ([, name = ""]) => name);
    if (other === this.source) return true;
    if (!this.hosts.at(other.file) || !names.some((name) => wordsIn(this.source).has(name))) return false;
    return this.refersTo(this.source, other);
  }

  override mayRunWith({ source }: GraphicsHost): boolean {
    return !this.hosts.at(source.file) || this.refersTo(this.source, source) || this.refersTo(source, this.source);
  }

  /** Whether one file's project is the other's, or refers to it. */
  private refersTo(...sources: [Source, Source]): boolean {
    const [own, theirs] = sources.map(({ file }) => solutionOf(this.workspace).assemblyOf(file).compilation);
    return own === theirs || own?.input.references().some((each) => each === theirs) === true;
  }

  protected functionsWith(words: RegExp): FunctionCode[] {
    const called = unique(this.code.match(/\w+(?=\s{0,8}[<(])/g) ?? []);
    return this.functionsMentioning(called.filter((word) => words.test(`${word}(`)));
  }

  private functionsMentioning(words: readonly string[]): FunctionCode[] {
    const [runtime] = this.runtimes;
    if (!runtime) return [];
    const { facts, classes } = this.hosts.factsOn(runtime);
    const { path } = this.source.file;
    const functions = words.flatMap((word) => facts.functionsMentioningIn(word, path));
    return uniqueBy(functions, ({ key }) => key).flatMap((fn) => {
      const body = facts.bodyOf(fn);
      return body ? new FunctionCode(fn, body, facts, classes) : [];
    });
  }

  recordBehind(type: ClassType): HostRecord | undefined {
    const [runtime] = this.runtimes;
    return runtime && this.hosts.recordOf(this.hosts.factsOn(runtime).facts.types.instanceBehind(type));
  }

  protected findDescribed(): Described[] {
    const { values, sides } = this.hosts;
    const solution = solutionOf(this.workspace, sides.runtimes[0]?.managed);
    return values ? describedInCSharp(readerOf(this.source.file, solution), values) : [];
  }

  protected findRecords(): HostRecord[] {
    const onEach = this.runtimes.map(({ managed }) => {
      const { file } = this.source;
      const solution = solutionOf(this.workspace, managed);
      const assembly = solution.assemblyOf(file);
      const { compilation } = assembly;
      const side = new CSharpHost(file, assembly, solution.engineFor(assembly, managed), []);
      const types = compilation.outline(file).types.map((part) => compilation.instanceOf(part));
      const structs = types.filter(
        ({ definition }) => definition.keyword === "struct" && definition.typeParameters.length === 0,
      );
      return structs.map((type) => ({ side, named: side.measurer.named(type) }));
    });
    return (onEach[0] ?? []).map(({ side, named }) => {
      const key = definitionKey(named);
      return { key, named, side, everywhere: () => onEach.flat().filter((each) => definitionKey(each.named) === key) };
    });
  }

  /** Those on which its project runs. */
  private get runtimes(): readonly Runtime[] {
    const { workspace, source } = this;
    const { runtimes, hosts } = this.hosts.sides;
    if (!this.ownRuntimes) {
      const all = runtimes.map(({ native }) => native);
      const own = hosts.areDefaults ? hostsOfAssembly(solutionOf(workspace).assemblyOf(source.file), all) : all;
      this.ownRuntimes = runtimes.filter(
        ({ native, managed }) => own.includes(native) && !solutionOf(workspace, managed).leavesOut(source.file),
      );
    }
    return this.ownRuntimes;
  }
}
