import { stringValue } from "../../expressions/literals";
import { holderOf } from "../../expressions/names";
import type { Code, Node, Statement as ReadStatement, Stretch } from "../../flow/code";
import { readFormal } from "../../flow/routines";
import type { Construction, Expression, Global, Statement, Variable } from "../../index/summary";
import { isNumber, isText, type Place, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { ifCertain } from "../../model/certainty";
import { unique } from "../../model/collections";
import type { QualifiedName } from "../../model/syntax";
import { closerOf, insideBrackets, splitAtCommas, type Token } from "../../model/token";
import type { FunctionBody } from "../../model/unit";
import { MemberScope } from "../../semantics/member-scope";
import { LocalScope, type Scope } from "../../semantics/scopes";
import type { View } from "../../workspace/view";
import { namesInUnnamedMembers } from "./classes";
import { type Head, parameterOf, placeOf } from "./heads";
import { addressedByTables, textsIn } from "./tables";
import type { TypeReader } from "./types";

export const INT: TypeFact = { kind: "integer", bytes: 4, isSigned: true };
export const ZERO: Expression = { kind: "number", value: 0, type: INT };
export const ONE: Expression = { kind: "number", value: 1, type: INT };
const SMALL_NUMBER = /^(0|[1-9]\d{0,8})$/;
const GIVES_ITS_ARGUMENT = ["move", "forward", "ref", "cref"];
/** Past this, a call's place is that of its first token. */
const LONGEST_PLACE = 400;

type NodeOf<Kind> = Node & { readonly kind: Kind };

/** Cuts the expressions of one function down to a summary's. */
export abstract class ExpressionReader {
  protected readonly view: View;
  /** What the names of each open block stand for, outermost first. */
  protected readonly blocks: Map<string, Expression>[] = [new Map()];
  protected variableCount = 0;

  constructor(
    protected readonly head: Head,
    protected readonly parsed: { readonly body: FunctionBody; readonly code: Code },
    protected readonly types: TypeReader,
  ) {
    this.view = head.routine.view;
    for (const parameter of head.fact.parameters) this.declare(parameter);
  }

  protected abstract statement(statement: ReadStatement): Statement;

  protected declare(variable: Variable): Expression {
    const local = { kind: "local", id: variable.id } as const;
    this.variableCount++;
    this.blocks.at(-1)?.set(variable.name, local);
    return local;
  }

  protected inBlock<Result>(read: () => Result): Result {
    this.blocks.push(new Map());
    const result = read();
    this.blocks.pop();
    return result;
  }

  protected scopeAt(index: number): Scope {
    const { view, head, parsed } = this;
    const isPlain = head.scope === view.scopeAround(head.routine.definition);
    return isPlain ? view.scopeIn(parsed.body, index) : new LocalScope(head.scope, parsed.body, index);
  }

  protected placeOf({ at, end }: Stretch): Place {
    const { tokens } = this.parsed.code;
    const first = (tokens[at] ?? this.head.routine.definition.name).span;
    const last = tokens[end - 1]?.span;
    const length = last?.file === first.file ? last.offset + last.length - first.offset : 0;
    return placeOf(length > 0 && length < LONGEST_PLACE ? { ...first, length } : first);
  }

  protected all(nodes: readonly Node[]): Expression[] {
    return nodes.map((node) => this.expression(node));
  }

  protected expression(node: Node): Expression {
    switch (node.kind) {
      case "constant":
        return this.constant(node) ?? this.alignment(node) ?? { kind: "unknown" };
      case "string":
        return { kind: "text", text: this.tokensOf(node).map(stringValue).join("") };
      case "unread":
        return { kind: "unknown", touches: this.namedIn(node) };
      case "name":
        return this.name(node.name, node);
      case "member":
        return { kind: "member", object: this.objectOf(node), name: node.name.name };
      case "index":
        return { kind: "element", array: this.expression(node.array), index: this.expression(node.index) };
      case "sizeof": {
        if (node.operand) return { kind: "size", of: this.expression(node.operand) };
        return { kind: "size", of: { kind: "unknown", type: this.types.ofTokens(node.type, this.scopeAt(node.at)) } };
      }
      case "unary":
        return this.unary(node);
      case "binary": {
        const { operator, left, right } = node;
        const operation = { kind: "operation", operator, operands: this.all([left, right]) } as const;
        return operator === "<<" ? { ...operation, place: this.placeOf(right) } : operation;
      }
      case "assignment": {
        const { operator, givesOldValue } = node;
        const value = node.value ? this.expression(node.value) : ONE;
        return { kind: "assignment", operator, target: assigned(this.expression(node.target)), value, givesOldValue };
      }
      case "choice": {
        const condition = this.expression(node.condition);
        return {
          kind: "choice",
          condition,
          ifTrue: this.expression(node.ifTrue),
          ifFalse: this.expression(node.ifFalse),
        };
      }
      case "cast": {
        const operand = this.expression(node.operand);
        const type = this.types.ofTokens(node.type, this.scopeAt(node.at));
        if (!node.type.at(-1)?.text.startsWith("&")) return { kind: "cast", type, operand };
        const address: Expression = { kind: "address", of: operand };
        return pointee({ kind: "cast", type: { kind: "pointer", element: type }, operand: address });
      }
      case "call":
        return this.call(node);
      case "list":
        return { kind: "list", items: this.all(node.items) };
      case "expansion": {
        const variables = this.namedIn(node).flatMap((each) => (each.kind === "local" ? each.id : []));
        return { kind: "expansion", pattern: this.expression(node.pattern), variables };
      }
      case "lambda":
        return this.inBlock(() => this.lambda(node));
    }
  }

  private lambda(node: NodeOf<"lambda">): Expression {
    const captures = splitAtCommas(insideBrackets(this.parsed.code.tokens, node.at));
    const written = captures.map((tokens) => tokens.map(({ text }) => text).join(""));
    const isCopied = (name: string): boolean =>
      written.includes(name) || (written.includes("=") && !written.includes(`&${name}`));
    const copied = unique(this.tokensOf(node).map(({ text }) => text)).filter(isCopied);
    const copies = copied.map((name) => this.variable(name)).flatMap((each) => (each?.kind === "local" ? each.id : []));
    // `[name = value]` declares a variable, whose value is not followed.
    const own = captures.flatMap((tokens) => tokens[tokens.findIndex(({ text }) => text === "=") - 1] ?? []);
    const touches =
      own.length > 0 ? this.namedIn({ at: node.at, end: closerOf(this.parsed.code.tokens, node.at) }) : [];
    const hidden = own.map(({ text }) => this.unknownVariable(text, touches));
    const parameters = node.parameters.map((tokens) => this.parameter(tokens, node.at));
    const body = this.statement(node.body);
    return {
      kind: "lambda",
      parameters,
      copies,
      body: own.length > 0 ? { kind: "block", items: [...hidden, body] } : body,
    };
  }

  /** Declares that of a lambda or a handler. */
  protected parameter(tokens: readonly Token[], at: number): Variable {
    const variable = parameterOf(readFormal(tokens, this.view.unit), this.variableCount, this.scopeAt(at), this.types);
    this.declare(variable);
    return variable;
  }

  protected unknownVariable(name: string, touches: readonly Expression[] = []): Statement {
    const variable = { id: this.variableCount, name, type: UNKNOWN_TYPE };
    this.declare(variable);
    return { kind: "declaration", variable, value: { kind: "unknown", touches } };
  }

  protected tokensOf({ at, end }: Stretch): Token[] {
    return this.parsed.code.tokens.slice(at, end);
  }

  private variable(name: string): Expression | undefined {
    return this.blocks.findLast((block) => block.has(name))?.get(name);
  }

  /** The variables, members and globals that some code names. */
  private namedIn(node: Stretch): Expression[] {
    const words = this.tokensOf(node).filter(({ kind }) => kind === "word");
    return unique(words.map(({ text }) => text))
      .map((name) => this.variable(name) ?? this.declared({ qualifiers: [], name, rooted: false }, node.at))
      .filter((each) => each !== undefined);
  }

  private constant(node: Node, scope?: Scope): Expression | undefined {
    const tokens = this.tokensOf(node);
    const [only, second] = tokens;
    if (only && !second && SMALL_NUMBER.test(only.text)) return { kind: "number", value: Number(only.text), type: INT };
    const operand = ifCertain(() => this.view.semantics.evaluate(tokens, scope ?? this.scopeAt(node.at)));
    if (!operand) return undefined;
    const type = this.types.ofType(operand.type);
    const { value } = operand;
    return typeof value === "bigint"
      ? { kind: "number", value: Number(BigInt.asIntN(64, value)), type }
      : { kind: "unknown", type };
  }

  private alignment(node: Node): Expression | undefined {
    const tokens = this.tokensOf(node);
    if (!tokens[0]?.text.toLowerCase().includes("alignof")) return undefined;
    return { kind: "alignment", type: this.types.ofTokens(insideBrackets(tokens, 1), this.scopeAt(node.at)) };
  }

  private name(name: QualifiedName, node: Node): Expression {
    const local = name.qualifiers.length === 0 ? this.variable(name.name) : undefined;
    if (local) return local;
    if (name.name === "this") return { kind: "address", of: { kind: "this" } };
    if (name.name === "NULL" || name.name === "nullptr") return { kind: "null" };
    const scope = this.scopeAt(node.at);
    const home = this.types.scopeFor(name, scope);
    const declared = ifCertain(() => this.view.semantics.lookup(name, "ordinary", home))?.[0]?.declared;
    const mayBeConstant = declared?.kind === "variable" ? declared.declarator.initialiser : declared;
    const constant =
      mayBeConstant || name.name === "true" || name.name === "false" ? this.constant(node, home) : undefined;
    if (constant?.kind === "number") return constant;
    const typeArguments = this.types.argumentsOf(name, scope);
    return this.declared(name, node.at) ?? { kind: "name", name: name.name, typeArguments };
  }

  /** A member of the object, or a global. */
  private declared(name: QualifiedName, at: number): Expression | undefined {
    const scope = this.types.scopeFor(name, this.scopeAt(at));
    const entities = ifCertain(() => this.view.semantics.lookup(name, "ordinary", scope)) ?? [];
    const objects = entities.flatMap(({ declared }) => (declared.kind === "variable" ? declared : []));
    const [entity] = entities;
    if (!entity && name.qualifiers.length === 0 && this.isInUnnamedMember(name.name))
      return { kind: "member", object: { kind: "this" }, name: name.name };
    if (entity?.declared.kind !== "variable" || entity.declared.declarator.type.kind === "function") return undefined;
    const isMember = entity.scope instanceof MemberScope;
    if (isMember && !entity.declared.declaration.isStatic)
      return { kind: "member", object: { kind: "this" }, name: name.name };
    const isPrivate = !isMember && objects.some(({ declaration }) => declaration.isStatic);
    const defined = objects.find(({ declarator }) => declarator.initialiser) ?? entity.declared;
    const own = objects.map(({ declarator }) => declarator.start.span.file.path);
    const type = this.types.ofSyntax(defined.declarator.type, entity.scope);
    const isElsewhere = isText(type) && objects.every(({ declaration }) => declaration.start.text === "extern");
    const global: Global = {
      kind: "global",
      key: `${isPrivate ? this.head.fact.unit : ""} ${entity.scope.prefix}${name.name}`,
      name: name.name,
      path: own.find((path) => path !== this.head.fact.unit) ?? this.head.fact.unit,
      type,
      listedWith: addressedByTables(this.view).get(name.name),
      initial:
        textsIn(defined, entity.scope, this.view) ??
        (isElsewhere || addressedByTables(this.view).has(name.name) ? { kind: "unknown" } : undefined),
    };
    return global;
  }

  /** Scopes do not list the members of a class's unnamed unions. */
  private isInUnnamedMember(name: string): boolean {
    const { holder } = this.head.fact;
    const definition = holder?.kind === "class" ? this.types.definitions[holder.id] : undefined;
    return definition !== undefined && namesInUnnamedMembers(definition.syntax).includes(name);
  }

  private objectOf({ object, isArrow }: NodeOf<"member">): Expression {
    return isArrow ? pointee(this.expression(object)) : this.expression(object);
  }

  private unary(node: NodeOf<"unary">): Expression {
    const { operator, operand } = node;
    if (operator === "throw") return { kind: "stop" };
    if (operator === "new") return this.allocation(operand);
    if (operator === "*") return pointee(this.expression(operand));
    if (operator === "&") return { kind: "address", of: this.expression(operand) };
    return { kind: "operation", operator, operands: [this.expression(operand)] };
  }

  /** What follows `new`. */
  private allocation(node: Node): Expression {
    const head = node.kind === "call" ? node.callee : node;
    const named = head.kind === "index" ? head.array : head;
    const own = named.kind === "name" ? this.types.ofTokens(this.tokensOf(named), this.scopeAt(node.at)) : UNKNOWN_TYPE;
    const type: TypeFact = head.kind === "index" ? { kind: "array", element: own } : own;
    const of = this.construction(type, node.kind === "call" ? node.args : [], node);
    return { kind: "cast", type: { kind: "pointer", element: own }, operand: { kind: "address", of } };
  }

  protected construction(type: TypeFact | undefined, args: readonly Node[], node: Stretch): Construction {
    // A list that could not be read has one item, whatever its length.
    const isList = this.parsed.code.tokens[node.end - 1]?.text === "}" && args.every(({ kind }) => kind !== "unread");
    return { kind: "construction", type, args: this.all(args), isList, place: this.placeOf(node) };
  }

  private call(node: NodeOf<"call">): Expression {
    const { callee } = node;
    const { view, types } = this;
    const scope = this.scopeAt(node.at);
    const isCpp = view.unit.language === "cpp";
    const call = (name: string, typeArguments: readonly TypeFact[]) =>
      ({
        kind: "call",
        name,
        writtenAs: this.writtenWord(callee, name),
        typeArguments,
        args: this.all(node.args),
        place: this.placeOf(node),
        mayTakeReferences: isCpp,
      }) as const;
    if (callee.kind === "member")
      return { ...call(callee.name.name, types.argumentsOf(callee.name, scope)), receiver: this.objectOf(callee) };
    const isVariable = callee.kind !== "name" || this.variable(callee.name.name) || this.declared(callee.name, node.at);
    if (isVariable) return { ...call("operator()", []), receiver: this.expression(callee) };

    const { name } = callee.name;
    const [first] = node.args;
    const typeArguments = types.argumentsOf(callee.name, scope);
    const [type] = typeArguments;
    // Its second argument is a type, which is no expression.
    if (first && name.endsWith("va_arg")) return { ...call(name, []), args: this.namedIn(first).slice(0, 1) };
    if (first && node.args.length === 1 && callee.name.qualifiers[0] === "std" && GIVES_ITS_ARGUMENT.includes(name))
      return isNumber(type) ? { kind: "cast", type, operand: this.expression(first) } : this.expression(first);
    if (type && first && name === "dynamic_cast") return { kind: "cast", type, operand: this.expression(first) };
    if (type && first && name.endsWith("_pointer_cast"))
      return { kind: "cast", type: { kind: "pointer", element: type }, operand: this.expression(first) };
    if (type && (name === "make_unique" || name === "make_shared"))
      return { kind: "address", of: this.construction(type, node.args, node) };
    const tokens = this.tokensOf(callee);
    const home = types.scopeFor(callee.name, scope);
    if (isCpp && ifCertain(() => view.semantics.startsType(tokens, 0, home)))
      return this.construction(types.ofTokens(tokens, scope), node.args, node);
    if (callee.name.qualifiers[0] === "std" && name === "string")
      return this.construction({ kind: "text" }, node.args, node);
    const holder = holderOf(callee.name);
    const holderType = holder && types.named(holder, scope);
    // Which specialisation is meant depends on a template's arguments, and only the general one has a summary.
    if (holderType && types.mayBeSpecialised(holderType)) return { kind: "unknown", touches: this.all(node.args) };
    return { ...call(name, typeArguments), holder: holderType };
  }

  /** A loader of a library makes each function's name a macro, or a pointer to the function. */
  private writtenWord({ at }: Node, name: string): string | undefined {
    const span = this.parsed.code.tokens[at]?.span;
    const word = span?.file.text.slice(span.offset, span.offset + span.length);
    return word !== name && word && /^\w+$/.test(word) ? word : undefined;
  }
}

/** `*(void **)&f = ...` is how a pointer to a function is loaded. */
function assigned(target: Expression): Expression {
  const pointer = target.kind === "element" && target.array.kind === "cast" ? target.array.operand : undefined;
  return pointer?.kind === "address" && pointer.of.kind === "name" ? pointer.of : target;
}

function pointee(pointer: Expression): Expression {
  return pointer.kind === "address" ? pointer.of : { kind: "element", array: pointer, index: ZERO };
}
