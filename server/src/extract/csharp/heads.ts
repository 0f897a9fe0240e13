import type { FunctionFact } from "../../index/summary";
import { type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { membersOf } from "../../languages/csharp/members";
import { type MemberSyntax, nameOf, type TypeDeclaration } from "../../languages/csharp/syntax";
import { type Code, partsOf, type Routine, type Variable } from "../../languages/csharp/tree";
import { findAtTop } from "../../languages/csharp/words";
import type { Token } from "../../model/token";
import { type Expressions, expressionsIn } from "../../semantics/csharp/expressions";
import type { Instance } from "../../semantics/csharp/types";
import { isStatic, isStored, placeOf, type TypeReader } from "./types";
import { variableOf } from "./variables";

export const INDEXER = "operator[]";
/** The last parameter of a setter. */
export const SETTER_VALUE = "value";

/**
 * A function, with what is needed to read its body. The accessors of a property are two functions of its name. A
 * class's initialisers are a part of each of its constructors.
 */
export interface Head {
  readonly fact: FunctionFact;
  readonly role: "method" | "get" | "set" | "constructor" | "static constructor";
  readonly expressions: Expressions;
  readonly owner: Instance | undefined;
  /** Undefined for a constructor that is not written. */
  readonly routine: Routine | undefined;
  readonly parameters: readonly Variable[];
}

/** Makes the heads of one file's functions. A member that cannot be read has none. */
export class HeadReader {
  constructor(
    private readonly expressions: Expressions,
    private readonly types: TypeReader,
  ) {}

  get topLevel(): Head[] {
    const [first] = this.expressions.file.statements;
    const routine = first && this.rootAt(first);
    return routine?.kind === "function" ? [this.head("Main", routine.first, "method", undefined, routine)] : [];
  }

  /** The functions whose code a member is. */
  ofMember(member: MemberSyntax, owner: Instance): Head[] {
    const constructors = member.kind === "constructor" || hasInitialiser(member);
    return [...(constructors ? this.constructorsOf(owner, isStatic(member)) : []), ...this.declaredBy(member, owner)];
  }

  /** The method, or the accessors, that a member declares. */
  declaredBy(member: MemberSyntax, owner: Instance): Head[] {
    const isCode = !isStored(member, owner) && member.kind !== "constructor" && !member.modifiers.has("extern");
    const root = isCode ? this.rootAt(member.tokens[0]) : undefined;
    if (!root) return [];
    const word = "name" in member ? member.name : root.first;
    if (root.kind === "function")
      return root.body ? [this.head("name" in member ? nameOf(word) : "operator", word, "method", owner, root)] : [];
    const parts = partsOf(root);
    const parameters = parts.filter((part) => part.kind === "variable");
    const name = member.kind === "property" ? nameOf(word) : INDEXER;
    const isAbstract = member.modifiers.has("abstract") || owner.keyword === "interface";
    const type = member.kind === "property" ? this.expressions.variable(member.name)?.type : undefined;
    return parts.flatMap((part) => {
      if (part.kind !== "function" || (isAbstract && !part.body)) return [];
      const head = this.head(name, part.first, part.role === "get" ? "get" : "set", owner, part, parameters);
      const result = type && this.types.of(type);
      const value = {
        id: parameters.length,
        name: SETTER_VALUE,
        type: result?.kind === "unknown" ? undefined : result,
      };
      const all = [...head.fact.parameters, ...(head.role === "set" ? [value] : [])];
      return { ...head, fact: { ...head.fact, parameters: all, result: result ?? UNKNOWN_TYPE } };
    });
  }

  constructorsOf(owner: Instance, areStatic: boolean): Head[] {
    const { parts, compilation } = owner.definition;
    const role = areStatic ? "static constructor" : "constructor";
    const name = areStatic ? role : nameOf(parts[0].name);
    const readerOf = ({ file }: TypeDeclaration): HeadReader =>
      new HeadReader(expressionsIn(compilation, file), this.types);
    const written = parts.flatMap((part) => {
      const own = membersOf(part).filter((member) => member.kind === "constructor" && isStatic(member) === areStatic);
      const starts = [...own.map(({ tokens }) => tokens[0]), areStatic ? undefined : part.parameters[0]];
      return starts.flatMap((start) => (start ? { start, reader: readerOf(part) } : []));
    });
    if (written.length === 0) return [readerOf(parts[0]).head(name, parts[0].name, role, owner, undefined)];
    return written.flatMap(({ start, reader }) => {
      const routine = reader.rootAt(start);
      return routine?.kind === "function" ? reader.head(name, start, role, owner, routine) : [];
    });
  }

  private rootAt(token: Token | undefined): Code | undefined {
    return token && this.expressions.bodyAt(token.offset)?.root;
  }

  private head(
    name: string,
    at: Token,
    role: Head["role"],
    owner: Instance | undefined,
    routine: Routine | undefined,
    parameters = routine?.parameters ?? [],
  ): Head {
    const { expressions, types } = this;
    const place = placeOf(at);
    const result: TypeFact = owner ? types.of(expressions.typeNamed(routine?.result, routine)) : UNKNOWN_TYPE;
    const body = routine?.body;
    const [only, other] = body?.kind === "block" ? body.items : [body];
    const fact: FunctionFact = {
      key: `${place.path}:${place.offset} ${role}`,
      unit: place.path,
      name,
      place,
      holder: owner && types.classTypeOf(owner),
      namespace: [],
      isPrivateToUnit: false,
      isOneReturn: body ? only?.kind === "return" && !other && result.kind !== "void" : role === "get",
      generics: routine?.typeParameters ?? [],
      parameters: parameters.map((parameter, id) => ({
        ...variableOf(parameter, id, expressions, types),
        fallback: parameter.value && { kind: "unknown" },
      })),
      result,
    };
    return { fact, role, expressions, owner, routine, parameters };
  }
}

export function hasInitialiser(member: MemberSyntax): boolean {
  if (member.kind !== "property") return member.kind === "field" && member.initialiser !== undefined;
  const { tokens } = member;
  return tokens[findAtTop(tokens, 0, (text) => text === "=" || text === "=>")]?.text === "=";
}
