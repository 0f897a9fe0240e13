import { tokenIndexAt } from "../../languages/csharp/places";
import { type FileSyntax, nameOf } from "../../languages/csharp/syntax";
import { afterTypeArguments, isIdentifier, startOfTypeName, TYPE_KEYWORDS } from "../../languages/csharp/words";
import type { DotnetEngine } from "../../layout/dotnet/engine";
import { attempt, ifCertain, Unresolved } from "../../model/certainty";
import { unique } from "../../model/collections";
import type { RecordLayout } from "../../model/layout";
import type { SourceFile, Span } from "../../model/source";
import { spell, type Token } from "../../model/token";
import type { NamedRecord } from "../../model/types";
import type { Compilation } from "../../semantics/csharp/compilation";
import { type Expressions, expressionsIn } from "../../semantics/csharp/expressions";
import { typeNamed } from "../../semantics/csharp/names";
import { assumedBy } from "../../semantics/csharp/scope";
import { hasLayoutAttribute, slotsOf } from "../../semantics/csharp/storage";
import { type CsType, describe, type Instance, structIn } from "../../semantics/csharp/types";
import { type DotnetTarget, defaultDotnetTargets, ilgpuTarget, isDotnet } from "../../targets/dotnet";
import type { Target } from "../../targets/target";
import type { Inspector, Subject } from "../inspector";
import type { Listed } from "../listing";
import type { Workspace } from "../workspace";
import { solutionOf } from "./solution";

/** A C# file on each .NET target among those given; with none, on the defaults for its project. */
export function csharpInspectors(workspace: Workspace, file: SourceFile, targets: readonly Target[]): Inspector[] {
  const given = targets.filter(isDotnet);
  return (given.length > 0 ? given : defaultTargetsFor(file, workspace)).map((target) => {
    const solution = solutionOf(workspace, target);
    const assembly = solution.assemblyOf(file);
    return new CSharpInspector(assembly.compilation, file, solution.engineFor(assembly, target));
  });
}

/** The structs of a C# file, as `layout` lists them. */
export function listCSharpRecords(workspace: Workspace, file: SourceFile, targets: readonly Target[]): Listed[] {
  return csharpInspectors(workspace, file, targets).flatMap((inspector) => {
    const { target, measurer } = inspector;
    return inspector.recordsIn({ file, offset: 0, length: file.text.length }).map((named) => {
      const layout = inspector.layoutOf(named);
      return {
        named,
        target,
        measurer,
        layout,
        members: layout instanceof Unresolved ? [] : measurer.membersOf(named.record),
      };
    });
  });
}

export function usesIlgpu(file: SourceFile, workspace: Workspace): boolean {
  const solution = solutionOf(workspace);
  return /\busing\s+ILGPU\b/.test(file.text) || solution.ilgpuVersionOf(solution.assemblyOf(file)) !== undefined;
}

function defaultTargetsFor(file: SourceFile, workspace: Workspace): DotnetTarget[] {
  return defaultDotnetTargets.filter((target) => target !== ilgpuTarget || usesIlgpu(file, workspace));
}

class CSharpInspector implements Inspector {
  readonly target: Target;
  private readonly syntax: FileSyntax;
  private readonly expressions: Expressions;

  constructor(
    private readonly compilation: Compilation,
    file: SourceFile,
    readonly measurer: DotnetEngine,
  ) {
    this.target = measurer.target;
    this.syntax = compilation.outline(file);
    this.expressions = expressionsIn(compilation, this.syntax);
  }

  recordsIn({ offset, length }: Span): NamedRecord[] {
    const { syntax: file, compilation } = this;
    const overlaps = (tokens: readonly Token[]): boolean =>
      (tokens[0]?.offset ?? 0) <= offset + length && (tokens.at(-1)?.offset ?? 0) >= offset;
    const types = file.types
      .filter(({ keyword, tokens }) => (keyword === "struct" || keyword === "class") && overlaps(tokens))
      .map((part) => compilation.instanceOf(part));
    // A partial type is listed in the file that has its fields.
    const declared = unique(types).flatMap((type) => (this.hasLayout(type) ? this.measurer.named(type) : []));
    const aliases = file.namespaces.flatMap((namespace) =>
      namespace.usings.flatMap(({ alias, target }): NamedRecord[] => {
        const assumed = assumedBy(target, file);
        const scope = { compilation, file, namespace, isInUsing: true, assumed };
        const type = alias && overlaps([alias, ...target]) ? structIn(typeNamed(target, scope)) : undefined;
        const isOwn = type && (!type.isBuiltIn || type.args.length > 0);
        return alias && isOwn ? [{ ...this.measurer.named(type), name: nameOf(alias), span: alias.span, assumed }] : [];
      }),
    );
    return [...aliases, ...declared.filter(({ span }) => span.file === file.file)];
  }

  layoutOf({ record, assumed }: NamedRecord): RecordLayout | Unresolved {
    return attempt(() => {
      const layout = this.measurer.layoutOf(record);
      return { ...layout, assumed: [...layout.assumed, ...assumed] };
    });
  }

  subjectAt(file: SourceFile, offset: number): Subject | undefined {
    const index = tokenIndexAt(this.syntax, offset);
    const word = file === this.syntax.file ? this.syntax.tokens[index] : undefined;
    if (!word || offset > word.offset + word.text.length) return undefined;
    return isIdentifier(word) || TYPE_KEYWORDS.has(word.text)
      ? ifCertain(() => this.subjectOf(word, index))
      : undefined;
  }

  private hasLayout(type: Instance): boolean {
    return type.keyword === "struct" || (this.measurer.target.scheme === "marshal" && hasLayoutAttribute(type));
  }

  private subjectOf(word: Token, index: number): Subject | undefined {
    const { expressions, syntax } = this;
    const { tokens } = syntax;
    const declaration = syntax.types.find(({ name }) => name === word);
    if (declaration) return this.typeSubject(word, this.compilation.instanceOf(declaration));
    const inferred =
      word.text === "var" && isIdentifier(tokens[index + 1])
        ? expressions.variable(tokens[index + 1] as Token)
        : undefined;
    if (inferred) return inferred.type && this.typeSubject(word, inferred.type);
    const code = expressions.likelyNodeAt(word);
    const end = afterTypeArguments(tokens, index + 1) ?? index + 1;
    const start = startOfTypeName(tokens, end);
    const isCalled = tokens[end]?.text === "(" && tokens[start - 1]?.text !== "new";
    const isLabel = !code && tokens[end]?.text === ":" && /^[(,{]$/.test(tokens[index - 1]?.text ?? "");
    if (isCalled || isLabel) return undefined;
    // In `Colour Colour;` and `new Colour()`, the word is the type though a member has its name.
    const isType = !code && (isIdentifier(tokens[end]) || end > index + 1 || tokens[start - 1]?.text === "new");
    const variable = isType || (!code && start < index) ? undefined : expressions.variable(word);
    if (!variable) {
      const type = code ? expressions.typeSpelledBy(code) : expressions.typeNamed(tokens.slice(start, end));
      return type && this.typeSubject(word, type, spell(tokens.slice(start, end)));
    }
    const { owner, name, type, typeText } = variable;
    const isStored = owner && slotsOf(owner.definition).some(({ syntax }) => syntax.name === name);
    if (isStored && this.hasLayout(owner))
      return { kind: "member", span: word.span, record: this.measurer.recordOf(owner), name: nameOf(name) };
    // Its place in the marshalled class says more than its type does here.
    if (isStored && hasLayoutAttribute(owner)) return undefined;
    return type && this.typeSubject(word, type, typeText);
  }

  private typeSubject({ span }: Token, type: CsType, typeText = describe(type)): Subject | undefined {
    const { measurer } = this;
    if (type.kind === "named" && this.hasLayout(type))
      return { kind: "type", span, type: measurer.recordOf(type), typeText };
    const isValue =
      type.kind === "primitive" || type.kind === "pointer" || (type.kind === "named" && type.keyword === "enum");
    return isValue ? { kind: "type", span, type: measurer.itemOf(type).type, typeText } : undefined;
  }
}
