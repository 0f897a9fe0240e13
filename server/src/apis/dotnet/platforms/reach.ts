import { membersOf, simpleNameOf } from "../../../languages/csharp/members";
import { readPrefix } from "../../../languages/csharp/prefix";
import { type MemberSyntax, nameOf } from "../../../languages/csharp/syntax";
import { isIdentifier } from "../../../languages/csharp/words";
import { cached, unique } from "../../../model/collections";
import type { SourceFile } from "../../../model/source";
import type { Token } from "../../../model/token";
import { type Expressions, expressionsIn } from "../../../semantics/csharp/expressions";
import { scopeAt, scopeIn } from "../../../semantics/csharp/scope";
import type { Instance } from "../../../semantics/csharp/types";
import type { System, Target } from "../../../targets/target";
import { allCSharpFiles, readerOf } from "../../../workspace/dotnet/mentions";
import type { Solution } from "../../../workspace/dotnet/solution";
import { systemsOfSymbol } from "../../../workspace/dotnet/systems";
import type { Workspace } from "../../../workspace/workspace";
import { type Import, ownerOf } from "../../pinvoke/imports";
import { isPrivate, type Mention, mayReferTo, mentionsOf, tokenBeside } from "../usage/references";
import { assemblyAllows, attributesAllow } from "./attributes";
import { Guards } from "./guards";
import { MAY_PROBE } from "./probes";

const SYSTEMS: readonly System[] = ["linux", "windows", "macos"];
/** A longer chain of callers is taken to run. */
const DEEPEST = 64;

const probing = new WeakMap<Workspace, boolean>();

/** Which code can run on one host, by the attributes and the tests of the platform on the way to it. */
export class Reach {
  private readonly guards: Guards;
  private readonly readers = new Map<System, Map<SourceFile, Expressions>>();
  private readonly known = new Map<object, boolean>();
  private readonly allowed = new Map<Instance, boolean>();
  /** What the search that is under way has met. A cycle adds no way in. */
  private readonly met = new Set<object>();
  private isBarred = false;
  private depth = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly solution: Solution,
    private readonly host: Target,
  ) {
    this.guards = new Guards(host);
  }

  callsImport(entry: Import): boolean {
    if (!this.hasTests) return true;
    const { method, scope, loadedAt } = entry;
    if (loadedAt) return this.runsAt(loadedAt.offset, readerOf(loadedAt.span.file, this.solution));
    const owner = ownerOf(entry);
    if (owner) return this.memberRuns(method, owner);
    const refers = (mention: Mention): boolean => mayReferTo(mention, method, undefined);
    return attributesAllow(method.attributes, scope, this.host) && this.isUsed(nameOf(method.name), refers);
  }

  /** Whether nothing calls an import, and nothing outside can. */
  isSpare(entry: Import): boolean {
    const [{ method }, owner] = [entry, ownerOf(entry)];
    if (!this.hasTests || entry.loadedAt || (owner && this.isExported(method, owner))) return false;
    return SYSTEMS.every((system) => {
      const mentions = mentionsOf(nameOf(method.name), this.workspace, (file) => this.readerOn(system, file));
      for (const mention of mentions) if (mayReferTo(mention, method, owner)) return false;
      return true;
    });
  }

  /** Whether a test in its own member keeps a token from running. */
  isDead({ offset }: Pick<Token, "offset">, expressions: Expressions): boolean {
    return this.guards.deadCodeAt(offset, expressions)?.covers(offset) === true;
  }

  /** Whether any of some places in a file can run. True where there are none. */
  runsAny(offsets: readonly number[], expressions: Expressions): boolean {
    if (!this.hasTests || offsets.length === 0) return true;
    return offsets.some((offset) => this.runsAt(offset, expressions));
  }

  /** Whether code that runs names a type. */
  usesType(type: Instance): boolean {
    if (!this.hasTests) return true;
    const isUsed = (): boolean => this.isExported(type.definition.parts[0], type) || this.isNamed(type, () => true);
    return this.typeIsAllowed(type) && this.search(type, isUsed);
  }

  private get hasTests(): boolean {
    const { workspace } = this;
    return cached(probing, workspace, () => allCSharpFiles(workspace).some(({ text }) => MAY_PROBE.test(text)));
  }

  /** Only an answer that rests on no unfinished one is kept. */
  private search(subject: object, compute: () => boolean): boolean {
    const known = this.known.get(subject);
    if (known !== undefined) return known || this.barred();
    if (this.met.has(subject)) return false;
    if (this.depth >= DEEPEST) return true;
    if (this.depth === 0) this.isBarred = false;
    this.met.add(subject);
    this.depth++;
    const found = compute();
    this.depth--;
    // Code that only calls itself is entered in some way that is not seen.
    const runs = found || (this.depth === 0 && !this.isBarred);
    if (runs) this.known.set(subject, true);
    if (this.depth === 0) {
      if (!runs) for (const each of this.met) if (!this.known.has(each)) this.known.set(each, false);
      this.met.clear();
    }
    return runs;
  }

  /** Notes that the platform closes one way in. */
  private barred(): false {
    this.isBarred = true;
    return false;
  }

  private runsAt(offset: number, expressions: Expressions): boolean {
    if (this.isDead({ offset }, expressions)) return this.barred();
    const [member, scope] = [expressions.memberAt(offset), scopeAt(expressions.compilation, expressions.file, offset)];
    if (!scope.type) return assemblyAllows(scope, this.host) || this.barred();
    return member ? this.memberRuns(member, scope.type) : this.typeIsAllowed(scope.type) || this.barred();
  }

  private memberRuns(member: MemberSyntax, owner: Instance): boolean {
    return this.search(member, () => {
      const { parts } = owner.definition;
      const { attributes } = "attributes" in member ? member : readPrefix(member.tokens);
      if (!this.typeIsAllowed(owner) || !attributesAllow(attributes, scopeIn(owner, parts[0]), this.host))
        return this.barred();
      const isStatic = member.modifiers.has("static") || member.modifiers.has("const");
      if (!isStatic && owner.keyword === "class" && !this.isMade(owner)) return false;
      const name = simpleNameOf(member);
      if (!name || (member.kind !== "method" && member.kind !== "property")) return true;
      // The runtime, an interface or a base class may call it without naming it.
      const isCalledUnseen =
        name === "Main" ||
        member.modifiers.has("override") ||
        (!isStatic && !isPrivate(member) && owner.definition.partsWithBase.length > 0);
      if (isCalledUnseen || this.isExported(member, owner)) return true;
      return this.isUsed(name, (mention) => mayReferTo(mention, member, owner));
    });
  }

  /** What nothing uses on any system may be used in some way that is not seen. */
  private isUsed(name: string, isUse: (mention: Mention) => boolean): boolean {
    let hasUses = false;
    for (const system of unique([this.host.system, ...SYSTEMS])) {
      for (const mention of mentionsOf(name, this.workspace, (file) => this.readerOn(system, file))) {
        if (!isUse(mention)) continue;
        if (system !== this.host.system) return this.barred();
        if (this.runsAt(mention.word.offset, mention.expressions)) return true;
        hasUses = true;
      }
      if (hasUses) return false;
    }
    return true;
  }

  private isNamed(type: Instance, counts: (mention: Mention) => boolean): boolean {
    const isUse = (mention: Mention): boolean => {
      const declares = /^(class|struct|record)$/.test(tokenBeside(mention, -1)?.text ?? "");
      return !declares && counts(mention);
    };
    return this.isUsed(nameOf(type.definition.parts[0].name), isUse);
  }

  /** Whether there can be an object of a class. */
  private isMade(type: Instance): boolean {
    const { parts } = type.definition;
    return this.search(type.definition, () => {
      const throws = this.constructorsThrow(type, false);
      if (throws.length > 0 && throws.every(Boolean)) return this.barred();
      const constructors = parts
        .flatMap(membersOf)
        .filter(({ kind, modifiers }) => kind === "constructor" && !modifiers.has("static"));
      const makers = constructors.length > 0 && !type.definition.primary ? constructors : parts;
      return makers.some((each) => this.isExported(each, type)) || this.isNamed(type, mayCreate);
    });
  }

  private typeIsAllowed(type: Instance): boolean {
    return cached(this.allowed, type, () => {
      const { parts } = type.definition;
      const scope = scopeIn(type, parts[0]);
      const attributes = parts.flatMap((part) => part.attributes);
      if (!attributesAllow(attributes, scope, this.host) || this.constructorsThrow(type, true).includes(true))
        return false;
      return type.outer ? this.typeIsAllowed(type.outer) : assemblyAllows(scope, this.host);
    });
  }

  /** The initialisers of static fields count as static constructors. */
  private constructorsThrow({ definition }: Instance, areStatic: boolean): boolean[] {
    return definition.parts.flatMap((part) =>
      membersOf(part)
        .filter(
          ({ kind, modifiers }) =>
            (kind === "constructor" || (kind === "field" && areStatic)) && modifiers.has("static") === areStatic,
        )
        .map(({ tokens }) => {
          // Only a test or a call depends on the platform, and most fields have neither.
          if (!tokens[0] || !tokens.some(({ text }) => text === "(" || text === "throw")) return false;
          const expressions = expressionsIn(definition.compilation, part.file);
          return this.guards.deadCodeAt(tokens[0].offset, expressions)?.throws === true;
        }),
    );
  }

  /** Whether it is public in a library, whose users are not seen. */
  private isExported({ modifiers }: Pick<MemberSyntax, "modifiers">, owner: Instance): boolean {
    const { project } = this.solution.assemblyOf(owner.definition.parts[0].file.file);
    if (!project || project.isProgram || !(modifiers.has("public") || modifiers.has("protected"))) return false;
    for (let type: Instance | undefined = owner; type; type = type.outer)
      if (!type.definition.parts.some((part) => part.modifiers.has("public"))) return false;
    return true;
  }

  /** A file as a build for a system has it, with the symbols defined that stand for that system. */
  private readerOn(system: System, file: SourceFile): Expressions {
    const known = cached(this.readers, system, () => new Map());
    return cached(known, file, () => {
      const usual = readerOf(file, this.solution);
      const symbols = usual.file.conditionals
        .flatMap(({ assumed }) => assumed)
        .filter(({ macro, value }) => value === undefined && systemsOfSymbol(macro).includes(system))
        .map(({ macro }) => macro);
      return symbols.length > 0 ? readerOf(file, this.solution.flipping(unique(symbols))) : usual;
    });
  }
}

/** All but a static member's qualifier, the head of a constructor, and the type of a variable that is set later. */
function mayCreate(mention: Mention): boolean {
  // The marshaller makes the handles that an import returns.
  const member = mention.expressions.memberAt(mention.word.offset);
  if (["extern", "partial"].some((word) => member?.modifiers.has(word))) return true;
  const textAt = (step: number): string | undefined => tokenBeside(mention, step)?.text;
  const [before, next] = [textAt(-1), textAt(1)];
  if (next === "." || (next === "(" && before !== "new" && before !== ".") || before === "~") return false;
  const name = next === "?" ? 2 : 1;
  return !isIdentifier(tokenBeside(mention, name)) || (textAt(name + 2) === "new" && textAt(name + 3) === "(");
}
