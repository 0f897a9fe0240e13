import { type Import, importsIn, MAY_IMPORT } from "../../../apis/pinvoke/imports";
import { nameOf, type TypeDeclaration } from "../../../languages/csharp/syntax";
import { ifCertain } from "../../../model/certainty";
import { cached } from "../../../model/collections";
import type { SourceFile } from "../../../model/source";
import type { Token } from "../../../model/token";
import { holderIn, memberCalled } from "../../../semantics/csharp/members";
import { lineageOf, staticImportsOf } from "../../../semantics/csharp/names";
import { type CsType, type Instance, isNamed } from "../../../semantics/csharp/types";
import { type Assembly, solutionOf } from "../../../workspace/dotnet/solution";
import { csharpFilesAmong } from "../../../workspace/dotnet/sources";
import type { Workspace } from "../../../workspace/workspace";
import { Code, type Place, type Stretch } from "./code";
import { declaredType, isExtension, isInitialised, ownerOf, parameterListOf, scopeOf, tokenAt } from "./declarations";

const codebases = new WeakMap<Workspace, Codebase>();

export function codebaseOf(workspace: Workspace): Codebase {
  return cached(codebases, workspace, () => new Codebase(workspace));
}

/** Whether a name means a certain declaration. */
export type Meaning = "yes" | "no" | "maybe";

/** All the C# of a workspace, whether or not it was asked for, searched by name. */
export class Codebase {
  private readonly files: readonly SourceFile[];
  private readonly codes = new Map<string, Code>();
  private readonly naming = new Map<string, Code[]>();
  private readonly functions = new Map<string, Place[]>();
  private readonly holders = new Map<Token, CsType | null>();
  private readonly imports = new Map<Code, Map<number, Import>>();

  constructor(readonly workspace: Workspace) {
    this.files = csharpFilesAmong(workspace.files.project, workspace);
  }

  codeOf(file: SourceFile): Code {
    return cached(this.codes, file.path, () => new Code(file, solutionOf(this.workspace).assemblyOf(file)));
  }

  placeOf(word: Token): Place {
    const code = this.codeOf(word.file);
    return { code, at: code.indexOf(word) };
  }

  /** The files whose text holds a word. */
  codesNaming(word: string): readonly Code[] {
    return cached(this.naming, word, () => {
      const pattern = new RegExp(`(?<!\\w)${word}(?!\\w)`);
      return this.files.filter(({ text }) => pattern.test(text)).map((file) => this.codeOf(file));
    });
  }

  placesOf(word: string): Place[] {
    return this.codesNaming(word).flatMap((code) => code.occurrences(word).map((at) => ({ code, at })));
  }

  functionsCalled(name: string): readonly Place[] {
    return cached(this.functions, name, () =>
      this.placesOf(name).filter((each) => parameterListOf(each) !== undefined),
    );
  }

  importAt(name: Place): Import | undefined {
    const { file, assembly } = name.code;
    const imports = cached(this.imports, name.code, () => {
      const all = MAY_IMPORT.test(file.file.text) ? importsIn(file, assembly) : [];
      return new Map(all.map((entry) => [entry.method.name.offset, entry]));
    });
    return imports.get(tokenAt(name).offset);
  }

  /** The places that may name a declaration. */
  usesOf(declaration: Place): Place[] {
    const { code, at } = declaration;
    const name = code.text(at);
    const places = ownerOf(declaration) ? this.placesOf(name) : code.occurrences(name).map((at) => ({ code, at }));
    return places.filter(
      (use) =>
        (use.code !== code || use.at !== at) &&
        !declaredType(use) &&
        parameterListOf(use) === undefined &&
        this.means(use, declaration) !== "no",
    );
  }

  /** A place that may name a declaration, in lines that `#if` leaves out. */
  inactiveUseOf(declaration: Place): Token | undefined {
    const name = declaration.code.text(declaration.at);
    if (ownerOf(declaration)) return this.inactiveWord(name);
    return inactiveIn(scopeOf(declaration)).find((token) => nameOf(token) === name);
  }

  inactiveWord(word: string): Token | undefined {
    return this.codesNaming(word).flatMap((code) => code.inactiveTokens.find((each) => nameOf(each) === word) ?? [])[0];
  }

  means(use: Place, declaration: Place): Meaning {
    const { code, at } = use;
    const isReached = code.text(at - 1) === ".";
    const isLabel = code.text(at + 1) === ":" && /^[(,]$/.test(code.text(at - 1));
    const part = ownerOf(declaration);
    if (isLabel) return "no";
    if (!part) {
      const { from, to } = scopeOf(declaration);
      const isInScope = code === declaration.code && from <= at && at < to;
      return isInScope && !isReached && !isInitialised(use) ? "yes" : "no";
    }
    if (isReached && isExtension(declaration)) return "maybe";
    if (isReached || isInitialised(use)) return isMemberOf(this.holderAt(use), part, declaration.code.assembly);
    // A property pattern names a member of whatever is tested.
    if (code.text(at + 1) === ":" && code.text(at - 1) === "{") return "maybe";
    const word = tokenAt(use);
    const variable = ifCertain(() => code.expressions.variable(word));
    if (variable) return isSameWord(variable.name, tokenAt(declaration)) ? "yes" : "no";
    const scope = code.expressions.scopeOf(word);
    const around = ifCertain(() => staticImportsOf(scope)) ?? [];
    for (let type = scope.type; type; type = type.outer) around.push(type);
    return around.some((type) => isMemberOf(type, part, declaration.code.assembly) !== "no") ? "yes" : "no";
  }

  /** Where the variable or member that a name means is declared, if that is known. */
  declarationOf(use: Place): Place | undefined {
    const { code, at } = use;
    if (declaredType(use)) return use;
    const local = code
      .occurrences(code.text(at))
      .map((each) => ({ code, at: each }))
      .findLast((each) => each.at < at && declaredType(each) && !ownerOf(each) && this.means(use, each) === "yes");
    if (local) return local;
    const variable = ifCertain(() => {
      if (code.text(at - 1) !== "." && !isInitialised(use)) return code.expressions.variable(tokenAt(use));
      const holder = this.holderAt(use);
      return holder?.kind === "named" ? memberCalled(code.text(at), holder) : undefined;
    });
    const place = variable && !variable.name.file.builtIn ? this.placeOf(variable.name) : undefined;
    return place && place.at >= 0 ? place : undefined;
  }

  /** Many structs have members of one name, and each asks about all its uses. */
  private holderAt(use: Place): CsType | undefined {
    return cached(this.holders, tokenAt(use), () => holderOf(use) ?? null) ?? undefined;
  }
}

/** The tokens that `#if` leaves out between the two that border a stretch. */
export function inactiveIn({ code, from, to }: Stretch): Token[] {
  const [start = -1, end = Number.POSITIVE_INFINITY] = [code.tokens[from - 1]?.offset, code.tokens[to]?.offset];
  return code.inactiveTokens.filter(({ offset }) => start < offset && offset < end);
}

function isSameWord(a: Token, b: Token): boolean {
  return a.file.path === b.file.path && a.offset === b.offset;
}

/** The type of what stands before the dot in front of a name, or of the object whose initialiser sets it. */
function holderOf(use: Place): CsType | undefined {
  const { code } = use;
  const { expressions } = code;
  const node = expressions.nodeAt(tokenAt(use));
  if (node?.kind !== "member" && node?.kind !== "setting") return undefined;
  // A name that the file only ever reaches into is a type or a namespace, since a variable would be given a value.
  const isGivenValue = (each: number): boolean => /^([=,;)]|=>|in)$/.test(code.text(each + 1));
  return ifCertain(() => {
    const isSpelled = node.kind === "member" && expressions.typeSpelledBy(node.object) !== undefined;
    if (isSpelled && code.occurrences(nameOf(node.first)).some(isGivenValue)) return undefined;
    const type = expressions.holderOf(node);
    return type && holderIn(type, true);
  });
}

function isMemberOf(type: CsType | undefined, owner: TypeDeclaration, { compilation }: Assembly): Meaning {
  if (!type || isNamed(type, "System.Object")) return "maybe";
  if (type.kind === "unknown")
    return type.isParameter || type.why.missingName?.split(".").includes(owner.name.text) ? "maybe" : "no";
  if (type.kind !== "named" || type.isBuiltIn) return "no";
  const declares = ({ definition }: Instance): boolean =>
    definition.parts.some(({ name }) => isSameWord(name, owner.name));
  if (lineageOf(type).some(declares)) return "yes";
  // An override or an implementation is reached through its base.
  if (type.keyword === "interface") return owner.base ? "maybe" : "no";
  const bases = lineageOf(compilation.instanceOf(owner));
  return bases.some(({ fullName }) => fullName === type.fullName) ? "maybe" : "no";
}
