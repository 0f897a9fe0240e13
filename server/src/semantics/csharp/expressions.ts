import { type Body, bodyAt, tokensOf } from "../../languages/csharp/bodies";
import { membersOf } from "../../languages/csharp/members";
import { declarationAt, memberAt } from "../../languages/csharp/places";
import { type FileSyntax, type MemberSyntax, nameOf, type TypeDeclaration } from "../../languages/csharp/syntax";
import { type Code, type Kind, lastWordOf, nodesAround, type TypeTokens } from "../../languages/csharp/tree";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import { spell, type Token } from "../../model/token";
import type { Compilation } from "./compilation";
import { type Constant, evaluate } from "./constants";
import { literalType, typeOfOperation } from "./literals";
import {
  elementOf,
  holderIn,
  type Method,
  memberCalled,
  methodsCalled,
  resultOf,
  type Variable,
  valueTypeOf,
} from "./members";
import { baseOf, staticImportsOf, typeNamed } from "./names";
import { type Scope, scopeAt } from "./scope";
import { type CsType, describe, type Instance, isReference, primitive } from "./types";

const readers = new WeakMap<Compilation, Map<FileSyntax, Expressions>>();

export function expressionsIn(compilation: Compilation, file: FileSyntax): Expressions {
  const byFile = cached(readers, compilation, () => new Map());
  return cached(byFile, file, () => new Expressions(compilation, file));
}

/** What the names in one file's code stand for, and the types of its expressions as far as declarations give them. */
export class Expressions {
  private readonly types = new Map<Code, CsType | undefined>();
  private readonly surroundings = new Map<TypeDeclaration | undefined, readonly Instance[]>();
  private depth = 0;

  constructor(
    readonly compilation: Compilation,
    readonly file: FileSyntax,
  ) {}

  /** The code around an offset, if all of it can be read. Otherwise it is reported as skipped. */
  bodyAt(offset: number): Body | undefined {
    const body = bodyAt(this.file, offset);
    if (!body?.problem) return body;
    this.compilation.report(this.file.file, body.problem.offset, body.problem.reason);
    return undefined;
  }

  /** Whether an offset lies in code that cannot be read in full. */
  isUnread(offset: number): boolean {
    return bodyAt(this.file, offset)?.problem !== undefined;
  }

  /** The node that a word names, in code that can be read. A word in a type has none. */
  nodeAt({ offset }: Token): Code | undefined {
    return this.bodyAt(offset)?.named.get(offset);
  }

  /** The same, where the rest of the member may be half written. */
  likelyNodeAt({ offset }: Token): Code | undefined {
    return bodyAt(this.file, offset)?.named.get(offset);
  }

  tokensOf(code: Code): readonly Token[] {
    const body = bodyAt(this.file, code.first.offset);
    return body ? tokensOf(code, body) : [];
  }

  memberAt(offset: number): MemberSyntax | undefined {
    const part = declarationAt(this.file, offset);
    return part && memberAt(membersOf(part), offset, ({ tokens }) => tokens);
  }

  scopeOf({ offset }: Token): Scope {
    const member = this.memberAt(offset);
    const methodTypeParameters = member?.kind === "method" ? member.typeParameters : undefined;
    return { ...scopeAt(this.compilation, this.file, offset), methodTypeParameters };
  }

  /** It has the type parameters of local functions too. */
  scopeAround(code: Code): Scope {
    const functions = [code, ...nodesAround(code)].filter((node) => node.kind === "function");
    return { ...this.scopeOf(code.first), methodTypeParameters: functions.flatMap((each) => each.typeParameters) };
  }

  typeNamed(tokens: TypeTokens | undefined, within?: Code): CsType | undefined {
    return tokens?.[0] && typeNamed(tokens, within ? this.scopeAround(within) : this.scopeOf(tokens[0]));
  }

  typeArgumentsOf(code: Code): CsType[] {
    return "typeArguments" in code ? code.typeArguments.flatMap((each) => this.typeNamed(each, code) ?? []) : [];
  }

  /** The type that `Name` or `Space.Name` spells, unless it starts with a variable. */
  typeSpelledBy(code: Code): CsType | undefined {
    let start = code;
    while (start.kind === "member") start = start.object;
    return start.kind === "name" && !this.variableOf(start) ? this.typeNamed(this.tokensOf(code), code) : undefined;
  }

  constantOf(code: Code): Constant | undefined {
    const tokens = this.tokensOf(code);
    // The evaluator knows no locals.
    if (tokens.some((token) => token.kind === "word" && isLocal(this.likelyNodeAt(token)))) return undefined;
    return ifCertain(() => evaluate(tokens, this.scopeOf(code.first)));
  }

  typeOf(code: Code): CsType | undefined {
    const type = this.chainTypeOf(code);
    // After `?.` a value may be missing, which makes it another type.
    return type && (isReference(type) || !isConditional(code)) ? type : undefined;
  }

  /** What a word stands for where it is written. */
  variable(word: Token): Variable | undefined {
    const code = this.likelyNodeAt(word);
    if (code) return this.variableOf(code);
    // Code that is not read may declare a local of that name.
    const mayBeLocal = this.isUnread(word.offset) && this.memberAt(word.offset)?.kind !== "field";
    return mayBeLocal ? undefined : this.memberAround(word);
  }

  /** The local, parameter, field or property that a node names or declares. */
  variableOf(code: Code): Variable | undefined {
    const local = code.kind === "name" ? code.local : code;
    const isPrimary = local?.parent?.kind === "function" && local.parent.role === "primary constructor";
    if (local?.kind === "variable" && isPrimary) return this.memberAround(local.word);
    if (local?.kind === "variable")
      return { name: local.word, type: this.chainTypeOf(local), typeText: local.type && spell(local.type) };
    if (code.kind === "name") return local ? undefined : this.memberAround(code.word);
    if (code.kind !== "member" && code.kind !== "setting") return undefined;
    const holder = this.holderOf(code);
    return holder?.kind === "named" ? memberCalled(nameOf(code.word), holder) : undefined;
  }

  /** The type in which the name after a dot, or in an initialiser, is looked up. */
  holderOf(code: Kind<"member" | "setting">): CsType | undefined {
    if (code.kind === "member") {
      const type = this.chainTypeOf(code.object);
      return type ? holderIn(type, code.isConditional) : this.typeSpelledBy(code.object);
    }
    const { parent } = code;
    if (parent?.kind === "sequence") return this.scopeOf(code.word).type;
    // `new Outer { Inner = { X = 1 } }`
    return parent && this.chainTypeOf(parent.kind === "array" && parent.parent ? parent.parent : parent);
  }

  /** The methods that `name` or `holder.name` may mean. Local functions and extension methods are not among them. */
  methodsOf(callee: Code): Method[] {
    const word = lastWordOf(callee);
    if (!word || isLocal(callee)) return [];
    const holders = callee.kind === "member" ? [this.holderOf(callee)] : this.typesAround(word);
    for (const holder of holders) {
      const methods = holder?.kind === "named" ? methodsCalled(nameOf(word), holder) : [];
      if (methods.length > 0) return methods;
    }
    return [];
  }

  /** The types whose members can be named alone. */
  typesAround({ offset }: Token): readonly Instance[] {
    return cached(this.surroundings, declarationAt(this.file, offset), () => {
      const scope = scopeAt(this.compilation, this.file, offset);
      const types: Instance[] = [];
      for (let type = scope.type; type; type = type.outer) types.push(type);
      return [...types, ...staticImportsOf(scope)];
    });
  }

  private memberAround(word: Token): Variable | undefined {
    for (const type of this.typesAround(word)) {
      const member = memberCalled(nameOf(word), type);
      if (member) return member;
    }
    return undefined;
  }

  private chainTypeOf(code: Code): CsType | undefined {
    if (this.types.has(code) || this.depth >= LIMITS.nesting) return this.types.get(code);
    // `var x = x;` has no type.
    this.types.set(code, undefined);
    this.depth++;
    try {
      const type = this.inferred(code);
      this.types.set(code, type);
      return type;
    } finally {
      this.depth--;
    }
  }

  private inferred(code: Code): CsType | undefined {
    switch (code.kind) {
      case "literal":
        return literalType(code.text);
      case "sizeof":
        return primitive("int");
      case "this":
        return this.scopeOf(code.first).type;
      case "base": {
        const { type } = this.scopeOf(code.first);
        return type && baseOf(type);
      }
      case "name":
      case "member":
      case "setting":
        return this.variableOf(code)?.type;
      case "variable":
        return code.type ? this.typeNamed(code.type, code) : this.inferredVariable(code);
      case "element":
        return this.elementTypeOf(code);
      case "call":
        return this.resultOf(code);
      case "argument":
        return this.typeOf(code.value);
      case "with":
        return this.typeOf(code.object);
      case "cast":
        return this.typeNamed(code.type, code);
      case "new":
      case "default":
        return code.type ? this.typeNamed(code.type, code) : this.typeWantedOf(code);
      case "array": {
        const item = code.first.text === "new" ? code.items[0] : undefined;
        const element = code.type ? this.typeNamed(code.type, code) : item && this.typeOf(item);
        return element ? { kind: "array", element } : this.typeWantedOf(code);
      }
      case "choice": {
        const [first, second] = [code.ifTrue, code.ifFalse].map((branch) => branch && this.typeOf(branch));
        return first && second && describe(first) === describe(second) ? first : undefined;
      }
      case "operation":
        if (code.operator === "??") return referenceIn(code.operands[0] && this.typeOf(code.operands[0]));
        return typeOfOperation(
          code.operator,
          code.operands.map((operand) => this.typeOf(operand)),
        );
      default:
        return undefined;
    }
  }

  private elementTypeOf({ object, args }: Kind<"element">): CsType | undefined {
    const holder = this.chainTypeOf(object);
    // A range gives a part of the sequence.
    return args[0]?.value.kind === "other" ? undefined : (valueTypeOf(holder) ?? elementIn(holder));
  }

  private inferredVariable({ value, parent }: Kind<"variable">): CsType | undefined {
    if (value) return this.typeOf(value);
    return parent?.kind === "foreach" ? elementIn(this.typeOf(parent.collection)) : undefined;
  }

  /** `new()`, `default` and `[a, b]` take their type from where they go. */
  private typeWantedOf(code: Code): CsType | undefined {
    const { parent } = code;
    if (parent?.kind === "variable" || parent?.kind === "setting") return this.typeOf(parent);
    if (parent?.kind === "assignment" && parent.value === code) return this.typeOf(parent.target);
    if (parent?.kind === "array") return elementIn(this.typeOf(parent));
    const routine = parent?.kind === "return" ? nodesAround(parent).find(({ kind }) => kind === "function") : undefined;
    return routine?.kind === "function" ? this.typeNamed(routine.result, routine) : undefined;
  }

  private resultOf({ callee }: Kind<"call">): CsType | undefined {
    const local = callee.kind === "name" ? callee.local : undefined;
    if (local?.kind === "function" && local.typeParameters.length === 0) return this.typeNamed(local.result, local);
    const isCopy = callee.kind === "member" && callee.word.text === "ToArray";
    const element = isCopy ? elementIn(this.holderOf(callee)) : undefined;
    if (element) return { kind: "array", element };
    const [result, ...others] = this.methodsOf(callee).map((method) => resultOf(method, this.typeArgumentsOf(callee)));
    return result && others.every((other) => other && describe(other) === describe(result)) ? result : undefined;
  }
}

const elementIn = (type: CsType | undefined): CsType | undefined => type && elementOf(type);

const referenceIn = (type: CsType | undefined): CsType | undefined => (type && isReference(type) ? type : undefined);

const isLocal = (code: Code | undefined): boolean => code?.kind === "name" && code.local !== undefined;

function isConditional(code: Code): boolean {
  if (code.kind === "call") return isConditional(code.callee);
  if (code.kind !== "member" && code.kind !== "element") return false;
  return code.isConditional || isConditional(code.object);
}
