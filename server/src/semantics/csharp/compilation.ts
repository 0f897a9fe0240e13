import type { SymbolTable } from "../../languages/csharp/directives";
import { membersOf } from "../../languages/csharp/members";
import { outlineOf } from "../../languages/csharp/outline";
import { scanOf } from "../../languages/csharp/scan";
import {
  type FileSyntax,
  type MemberSyntax,
  nameOf,
  type TypeDeclaration,
  type Using,
} from "../../languages/csharp/syntax";
import type { Assumption } from "../../model/certainty";
import { bestBy, cached, type Group, groupBy } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import type { SourceFile } from "../../model/source";
import { Definition, type Instance } from "./types";

export interface CompilationInput {
  readonly files: () => readonly SourceFile[];
  readonly symbols: SymbolTable;
  /** The runtime's major version; 4 stands for .NET Framework. */
  readonly runtime: number;
  /** The projects that it refers to, directly or not. */
  readonly references: () => readonly Compilation[];
  /** Undefined for the library itself. */
  readonly library?: Compilation;
  /** No project file says which files belong together, so this ranks them. */
  readonly nearness?: (from: string, to: string) => number;
  /** Whether a template may generate further parts of its partial types. */
  readonly hasTemplates?: () => boolean;
  /** What is assumed of a file that the build may leave out. */
  readonly doubtOn?: (file: SourceFile) => Assumption | undefined;
  /** Told of a file that is not read in full. */
  readonly report?: (path: string, reason: string) => void;
}

export interface GlobalUsing {
  readonly using: Using;
  readonly file: FileSyntax;
}

/** The types of one project. Only the files that may declare a name are read for it. */
export class Compilation {
  readonly runtime: number;
  readonly library: Compilation;
  private readonly outlines = new Map<SourceFile, FileSyntax>();
  private readonly declared = new Map<string, readonly Definition[]>();
  private readonly definitions = new Map<TypeDeclaration, Definition>();
  private readonly namespaces = new Map<string, boolean>();
  private readonly nested = new Map<Definition, Map<string, TypeDeclaration[]>>();
  private index: Map<string, SourceFile[]> | undefined;
  private namespaceWords: Map<string, { word: string; file: SourceFile }[]> | undefined;
  private friends: boolean | undefined;
  private usings: readonly GlobalUsing[] | undefined;

  constructor(readonly input: CompilationInput) {
    this.runtime = input.runtime;
    this.library = input.library ?? this;
  }

  outline(file: SourceFile): FileSyntax {
    return cached(this.outlines, file, () => {
      const outline = outlineOf(file, this.input.symbols, this.input.doubtOn?.(file));
      const reportAt = (offset: number | undefined, reason: string): void => {
        if (offset !== undefined) this.report(file, offset, reason);
      };
      reportAt(outline.tooDeep[0], `brackets nest more than ${LIMITS.nesting} deep`);
      reportAt(outline.cutAt, `the file has more than ${LIMITS.tokensPerView} tokens`);
      return outline;
    });
  }

  /** Tells of something that is skipped. */
  report(file: SourceFile, offset: number, reason: string): void {
    this.input.report?.(file.path, `line ${file.positionAt(offset).line}: ${reason}`);
  }

  get globalUsings(): readonly GlobalUsing[] {
    this.usings ??= this.input
      .files()
      .filter((file) => scanOf(file).hasGlobalUsing)
      .map((file) => this.outline(file))
      .flatMap((file) =>
        file.namespaces[0].usings.filter(({ isGlobal }) => isGlobal).map((using) => ({ using, file })),
      );
    return this.usings;
  }

  hasNamespace(name: string): boolean {
    return [this.library, this, ...this.input.references()].some((each) => each.declaresNamespace(name));
  }

  /** A type directly in a namespace, as a file sees it. The project's own comes before a library's. */
  find(namespace: string, name: string, arity: number, from: SourceFile): Definition | undefined {
    const isWanted = ({ parts: [part] }: Definition): boolean =>
      !part.outer &&
      part.namespace.name === namespace &&
      part.typeParameters.length === arity &&
      (!part.modifiers.has("file") || part.file.file === from);
    const builtIn = this.library.definitionsNamed(name).find(isWanted);
    for (const compilation of [this, ...this.input.references()]) {
      const isSeen = ({ parts }: Definition): boolean =>
        compilation === this || parts.some(({ modifiers }) => modifiers.has("public")) || compilation.hasFriends;
      const own = compilation.nearestOf(compilation.definitionsNamed(name).filter(isWanted).filter(isSeen), from);
      // In the library's own repository, the rest of such a type is generated.
      if (own) return builtIn && isStub(own) ? builtIn : own;
    }
    return builtIn;
  }

  nestedIn(outer: Definition, name: string, arity: number): Definition | undefined {
    const byName = cached(this.nested, outer, () =>
      groupBy(
        outer.parts.flatMap(({ nested }) => nested),
        (each) => nameOf(each.name),
      ),
    );
    const part = byName.get(name)?.find(({ typeParameters }) => typeParameters.length === arity);
    return part && this.definitionOf(part);
  }

  definitionOf(part: TypeDeclaration): Definition {
    this.definitionsNamed(nameOf(part.name));
    return cached(this.definitions, part, () => new Definition(fullNameOf(part), [part], this));
  }

  /** A declaration's type, with any type parameters left open. */
  instanceOf(part: TypeDeclaration): Instance {
    return this.definitionOf(part).instance(part.outer && this.instanceOf(part.outer));
  }

  /** In any namespace or type. */
  definitionsNamed(name: string): readonly Definition[] {
    return cached(this.declared, name, () => {
      const parts = this.filesNaming(name).flatMap((file) => typesByName(this.outline(file)).get(name) ?? []);
      const groups = groupBy(parts, (part) => (part.modifiers.has("partial") ? this.identityOf(part) : part));
      return Array.from(groups.values(), (group) => {
        const definition = new Definition(fullNameOf(group[0]), group, this);
        for (const part of group) this.definitions.set(part, definition);
        return definition;
      });
    });
  }

  /** Whether it lets some other project use its internal types. */
  private get hasFriends(): boolean {
    this.friends ??= this.input.files().some(({ text }) => text.includes("InternalsVisibleTo"));
    return this.friends;
  }

  private identityOf(part: TypeDeclaration): string {
    const own = `${part.keyword} ${nameOf(part.name)}\`${part.typeParameters.length}`;
    const file = part.modifiers.has("file") ? part.file.file.path : "";
    return `${part.outer ? this.identityOf(part.outer) : part.namespace.name}.${own}${file}`;
  }

  private nearestOf(candidates: readonly Definition[], from: SourceFile): Definition | undefined {
    if (candidates.length <= 1) return candidates[0];
    const { nearness = () => 0 } = this.input;
    const score = ({ parts }: Definition): number =>
      Math.max(...parts.map(({ file: { file } }) => (file === from ? 1e9 : nearness(from.path, file.path))));
    const [best, rival] = bestBy(candidates, score) as Group<Definition>;
    return rival
      ? new Definition(best.fullName, best.parts, this, `'${best.fullName}' is declared more than once`)
      : best;
  }

  private filesNaming(name: string): readonly SourceFile[] {
    if (!this.index) {
      const index = new Map<string, SourceFile[]>();
      for (const file of this.input.files())
        for (const each of scanOf(file).typeNames) cached(index, each, () => []).push(file);
      this.index = index;
    }
    return this.index.get(name) ?? [];
  }

  private declaresNamespace(name: string): boolean {
    // A nested namespace is written without the name of the one around it, so only the last word is sure.
    const last = name.slice(name.lastIndexOf(".") + 1);
    this.namespaceWords ??= groupBy(
      this.input
        .files()
        .flatMap((file) =>
          scanOf(file).namespaces.flatMap((written) => written.split(".").map((word) => ({ word, file }))),
        ),
      ({ word }) => word,
    );
    const candidates = this.namespaceWords.get(last) ?? [];
    const mayDeclare = (file: SourceFile): boolean => {
      const { namespaces } = scanOf(file);
      return namespaces.length > 1 || namespaces[0]?.startsWith(name) === true;
    };
    return cached(this.namespaces, name, () =>
      candidates.some(({ file }) => mayDeclare(file) && this.outline(file).namespaces.some((ns) => ns.name === name)),
    );
  }
}

/** A partial type with no fields of its own. */
function isStub({ parts }: Definition): boolean {
  const isStored = ({ kind, modifiers }: MemberSyntax): boolean =>
    kind === "field" && !modifiers.has("static") && !modifiers.has("const");
  return parts[0].modifiers.has("partial") && !parts.flatMap(membersOf).some(isStored);
}

const indexes = new WeakMap<FileSyntax, ReadonlyMap<string, readonly TypeDeclaration[]>>();

function typesByName(file: FileSyntax): ReadonlyMap<string, readonly TypeDeclaration[]> {
  return cached(indexes, file, () => groupBy(file.types, (part) => nameOf(part.name)));
}

function fullNameOf({ outer, namespace, name }: TypeDeclaration): string {
  const container = outer ? fullNameOf(outer) : namespace.name;
  return container ? `${container}.${nameOf(name)}` : nameOf(name);
}
