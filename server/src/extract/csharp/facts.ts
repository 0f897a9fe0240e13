import type { Facts } from "../../index/facts";
import type { FunctionFact, Statement } from "../../index/summary";
import type { ClassFact, ClassType, ExtentFact } from "../../index/types";
import { membersOf } from "../../languages/csharp/members";
import { declarationAt, tokenIndexAt } from "../../languages/csharp/places";
import { scanOf } from "../../languages/csharp/scan";
import { covers, type MemberSyntax, nameOf } from "../../languages/csharp/syntax";
import { ifCertain } from "../../model/certainty";
import { cached, unique } from "../../model/collections";
import type { Token } from "../../model/token";
import type { Expressions } from "../../semantics/csharp/expressions";
import type { Method } from "../../semantics/csharp/members";
import type { Instance } from "../../semantics/csharp/types";
import type { DotnetTarget } from "../../targets/dotnet";
import { filesMentioning, occurrencesOf, readerOf } from "../../workspace/dotnet/mentions";
import { type Solution, solutionOf } from "../../workspace/dotnet/solution";
import type { Workspace } from "../../workspace/workspace";
import { summaryOf } from "./bodies";
import { importedNameOf } from "./calls";
import { type Head, HeadReader, INDEXER } from "./heads";
import type { Context } from "./summary";
import { isOwn, LIBRARY_BASE, TypeReader } from "./types";

/** The C# of a workspace, on one runtime. A unit is a file, and a member is parsed only when it is asked about. */
export class CSharpFacts implements Facts, Context {
  readonly types: TypeReader;
  /** Whether code that was asked about could not be read. */
  hasUnreadCode = false;
  private readonly solution: Solution;
  private readonly heads = new Map<string, Head>();
  private readonly bodies = new Map<string, Statement | null>();
  private readonly lists = new Map<string, readonly FunctionFact[]>();
  private readonly methods = new Map<string, readonly Method[]>();

  constructor(
    private readonly workspace: Workspace,
    target: DotnetTarget,
  ) {
    this.solution = solutionOf(workspace, target);
    this.types = new TypeReader(this.solution, target);
  }

  functionsMentioning(word: string, declaredIn?: readonly string[]): readonly FunctionFact[] {
    const imports = (): Method[] =>
      this.readersMentioning(word)
        .filter(({ file }) => file.file.text.includes("EntryPoint"))
        .flatMap((reader) => this.methodsIn(reader))
        .filter((method) => importedNameOf(method) === word);
    return this.listed(`mentioning ${word} ${declaredIn}`, () =>
      unique([word, ...imports().map(({ member }) => nameOf(member.name))]).flatMap((name) =>
        this.readersMentioning(name)
          .filter((reader) => !declaredIn || declaredIn.some((path) => this.sees(reader, path)))
          .flatMap((reader) => this.headsAround(wordsFor(name, reader), reader)),
      ),
    );
  }

  /** The same for one file. */
  functionsMentioningIn(word: string, path: string): readonly FunctionFact[] {
    const reader = this.readerAt(path);
    return reader ? this.listed(`${word} in ${path}`, () => this.headsAround(wordsFor(word, reader), reader)) : [];
  }

  functionsAssigning(word: string, declaredIn: readonly string[]): readonly FunctionFact[] {
    if (word !== LIBRARY_BASE) return this.functionsMentioning(word, declaredIn);
    return this.listed(`making ${declaredIn}`, () =>
      declaredIn
        .flatMap((path) => this.readerAt(path) ?? [])
        .flatMap((reader) =>
          this.headsAround(
            reader.file.types.flatMap(({ base }) => base?.[0] ?? []),
            reader,
          ),
        ),
    );
  }

  /** Every function of C# is a method. */
  functionsIn(_unit: string, name: string, holder?: ClassType): readonly FunctionFact[] {
    const { definition } = holder ? this.types.instanceBehind(holder) : {};
    if (!holder || !definition) return [];
    return this.listed(`${holder.key} ${name}`, () => {
      const owner = definition.compilation.instanceOf(definition.parts[0]);
      return (isOwn(owner) ? definition.parts : []).flatMap((part) => {
        const reader = new HeadReader(readerOf(part.file.file, this.solution), this.types);
        if (name === holder.name) return reader.constructorsOf(owner, false);
        const isWanted = (member: MemberSyntax): boolean =>
          "name" in member ? nameOf(member.name) === name : member.kind === "other" && name === INDEXER;
        return membersOf(part)
          .filter(isWanted)
          .flatMap((member) => reader.declaredBy(member, owner));
      });
    }).filter((fn) => fn.name === name);
  }

  functionsAnywhere(name: string): readonly FunctionFact[] {
    const owners = this.readersMentioning(name).flatMap(({ compilation, file }) =>
      file.types
        .filter((part) => membersOf(part).some((member) => "name" in member && nameOf(member.name) === name))
        .map((part) => compilation.instanceOf(part)),
    );
    return unique(owners).flatMap((owner) => this.functionsIn("", name, this.types.classTypeOf(owner)));
  }

  bodyOf({ key }: FunctionFact): Statement | undefined {
    const head = this.heads.get(key);
    const body = cached(this.bodies, key, () => (head && ifCertain(() => summaryOf(head, this))) ?? null);
    this.hasUnreadCode ||= !body;
    return body ?? undefined;
  }

  /** A call in C# shows each reference that it passes, so the linker has no need to ask. */
  takesByValue(): boolean {
    return false;
  }

  classOf(type: ClassType): ClassFact | undefined {
    return ifCertain(() => this.types.classOf(type));
  }

  extentOf(type: ClassType): ExtentFact | undefined {
    return this.types.extentOf(type);
  }

  /** Whether the facts so far would be the same on another runtime. */
  holdsOn(other: DotnetTarget): boolean {
    return solutionOf(this.workspace, other) === this.solution && this.types.holdsOn(other);
  }

  extensionsNamed(name: string, from: Expressions): readonly Method[] {
    const all = cached(this.methods, name, () =>
      filesMentioning(name, this.workspace)
        .filter((file) => scanOf(file).mayExtend)
        .flatMap((file) => this.methodsIn(readerOf(file, this.solution)))
        .filter(({ member }) => nameOf(member.name) === name && member.parameters()[0]?.modifiers.has("this")),
    );
    return all.filter(({ part }) => this.sees(from, part.file.file.path));
  }

  readerAt(path: string): Expressions | undefined {
    const file = this.workspace.files.source(path)?.file;
    return file && readerOf(file, this.solution);
  }

  private readersMentioning(word: string): Expressions[] {
    const files = filesMentioning(word, this.workspace).filter((file) => !this.solution.leavesOut(file));
    return files.map((file) => readerOf(file, this.solution));
  }

  /** Whether a file is in the same project as another, or in one that refers to it. */
  private sees({ compilation }: Expressions, path: string): boolean {
    const file = this.workspace.files.source(path)?.file;
    const other = file && this.solution.assemblyOf(file).compilation;
    return other === compilation || compilation.input.references().some((each) => each === other);
  }

  private methodsIn({ compilation, file }: Expressions): Method[] {
    return file.types.flatMap((part) => {
      const owner = compilation.instanceOf(part);
      return membersOf(part).flatMap((member) =>
        member.kind === "method" && isOwn(owner) ? { member, part, owner } : [],
      );
    });
  }

  /** The functions whose code holds any of some words. A base that a header names is made by each constructor. */
  private headsAround(words: readonly Token[], expressions: Expressions): Head[] {
    const { file, compilation } = expressions;
    const reader = new HeadReader(expressions, this.types);
    const seen = new Set<object>();
    return words.flatMap(({ offset }) => {
      const part = declarationAt(file, offset);
      const member = expressions.memberAt(offset);
      const owner: Instance | undefined = part && compilation.instanceOf(part);
      if (seen.has(member ?? part ?? file) || (owner && !isOwn(owner))) return [];
      if (!owner && !covers(file.statements, offset)) return [];
      seen.add(member ?? part ?? file);
      this.hasUnreadCode ||= expressions.isUnread(offset);
      if (!owner) return reader.topLevel;
      return member ? reader.ofMember(member, owner) : reader.constructorsOf(owner, false);
    });
  }

  /** A function has one head, however it is found. */
  private listed(question: string, find: () => Head[]): readonly FunctionFact[] {
    return cached(this.lists, question, () =>
      unique((ifCertain(find) ?? []).map((head) => cached(this.heads, head.fact.key, () => head).fact)),
    );
  }
}

/** Where a file writes a name. For a class's, `new(...)` counts too, since that makes one without naming it. */
function wordsFor(name: string, { compilation, file }: Expressions): readonly Token[] {
  const isClass = [compilation, ...compilation.input.references()].some(
    (each) => each.definitionsNamed(name).length > 0,
  );
  const isUnnamed = ({ offset }: Token): boolean => file.tokens[tokenIndexAt(file, offset) + 1]?.text === "(";
  return [...occurrencesOf(name, file), ...(isClass ? occurrencesOf("new", file).filter(isUnnamed) : [])];
}
