import type { Call, Expression, Statement } from "../../index/summary";
import type { TypeFact } from "../../index/types";
import { nameOf } from "../../languages/csharp/syntax";
import { type Code, type Kind, type Local, nodesAround } from "../../languages/csharp/tree";
import { cached } from "../../model/collections";
import type { Token } from "../../model/token";
import type { Expressions } from "../../semantics/csharp/expressions";
import { type Method, type Variable, valueTypeOf } from "../../semantics/csharp/members";
import { type CsType, type Instance, isReference, primitive } from "../../semantics/csharp/types";
import { type Head, SETTER_VALUE } from "./heads";
import { INT, isOwn, isStatic, isStored, LIBRARY_BASE, libraryType, placeOf, TEXT, type TypeReader } from "./types";

export const UNKNOWN: Expression = { kind: "unknown" };

export const integer = (value: number, type: TypeFact = INT): Expression => ({ kind: "number", value, type });

export const assignment = (target: Expression, value: Expression, operator = ""): Expression => ({
  kind: "assignment",
  operator,
  target,
  value,
});

export const cast = (type: TypeFact, operand: Expression): Expression => ({ kind: "cast", type, operand });

/** Runs some expressions for what they do, and gives the value of another. */
export const after = (items: readonly Expression[], result: Expression): Expression =>
  items.length === 0 ? result : { kind: "operation", operator: ",", operands: [{ kind: "list", items }, result] };

/** What the summaries of all functions share. */
export interface Context {
  readonly types: TypeReader;
  /** The project's extension methods of a name, as a file sees them. */
  extensionsNamed(name: string, from: Expressions): readonly Method[];
}

/** The state of one summary that is being written, and the meaning of the names in it. */
export class Summary {
  readonly types: TypeReader;
  /** The reader of the file at hand. A class's initialisers may lie in other files than its constructor. */
  expressions: Expressions;
  /** Declarations that the expression at hand needs in front of its statement. */
  hoisted: Statement[] = [];
  private readonly ids = new Map<Local | object, number>();

  constructor(
    readonly head: Head,
    readonly context: Context,
  ) {
    this.types = context.types;
    this.expressions = head.expressions;
    for (const id of head.fact.parameters.keys()) this.ids.set(head.parameters[id] ?? {}, id);
  }

  idOf(local: Local | object): number {
    return cached(this.ids, local, () => this.ids.size);
  }

  /** Some statements, after the declarations that they turn out to need. */
  withHoisted(write: () => readonly Statement[]): Statement[] {
    const outer = this.hoisted;
    this.hoisted = [];
    const statements = write();
    const all = [...this.hoisted, ...statements];
    this.hoisted = outer;
    return all;
  }

  /** Reads code that lies in another file. */
  within<Result>(expressions: Expressions, read: () => Result): Result {
    const outer = this.expressions;
    this.expressions = expressions;
    const result = read();
    this.expressions = outer;
    return result;
  }

  typeOf(code: Code): TypeFact {
    return this.types.of(this.expressions.typeOf(code));
  }

  /** A new variable. With no type it takes that of its value. */
  temporary(type: TypeFact | undefined, value?: Expression, isReference = false): Expression {
    const id = this.idOf({});
    this.hoisted.push({ kind: "declaration", variable: { id, name: "", type, isReference }, value });
    return { kind: "local", id };
  }

  call(name: string, at: Token, args: readonly Expression[], rest: Partial<Call> = {}): Call {
    return { kind: "call", name, typeArguments: [], args, place: placeOf(at), mayTakeReferences: false, ...rest };
  }

  /** Hands values to code that is out of sight. */
  handOver(at: Token, args: readonly Expression[]): Expression {
    return this.call("(unknown)", at, args, { holder: libraryType("(unknown)") });
  }

  /** The object that a value is, or refers to. */
  objectOf(value: Expression, type: CsType | undefined): Expression {
    if (value.kind === "address") return value.of;
    const isIndirect = type?.kind === "pointer" || (isOwn(type) && isReference(type));
    return isIndirect ? { kind: "element", array: value, index: integer(0) } : value;
  }

  /** The object on which a library's method is called. */
  libraryObjectOf(value: Expression, type: CsType | undefined): Expression {
    return isOwn(type) ? { kind: "member", object: this.objectOf(value, type), name: LIBRARY_BASE } : value;
  }

  /** A local, a local function, or the `value` of a setter. */
  localNamed(code: Kind<"name">): Expression | undefined {
    const { local, word } = code;
    // The linker would follow a local function into itself without end.
    if (local)
      return nodesAround(code).includes(local) && local.kind === "function"
        ? UNKNOWN
        : { kind: "local", id: this.idOf(local) };
    const { role, parameters } = this.head;
    return role === "set" && word.text === SETTER_VALUE ? { kind: "local", id: parameters.length } : undefined;
  }

  constant(code: Code, type: TypeFact): Expression | undefined {
    const constant = this.expressions.constantOf(code);
    if (typeof constant === "string") return cast(TEXT, { kind: "text", text: constant });
    if (typeof constant === "boolean") return integer(Number(constant), this.types.of(primitive("bool")));
    if (constant === undefined) return undefined;
    const own = type.kind === "unknown" ? this.types.of(primitive(constant.type)) : type;
    const value = Number(constant.value);
    return Number.isSafeInteger(value) && own.kind === "integer" ? integer(value, own) : { kind: "unknown", type: own };
  }

  /** A field or a property of the project's own. With a `value`, that is stored in it. */
  member(variable: Variable & { owner: Instance }, object: Expression, at: Token, value?: Expression): Expression {
    const { member, owner } = variable;
    const name = nameOf(variable.name);
    if (!member || isStored(member, owner)) {
      const stored = this.storage(variable, object);
      return value ? assignment(stored, value) : stored;
    }
    const target = isStatic(member) ? { holder: this.types.classTypeOf(owner) } : { receiver: object };
    return this.call(name, at, value ? [value] : [], target);
  }

  /** The field, or the one behind a property. */
  storage({ name: word, member, owner, type }: Variable & { owner: Instance }, object: Expression): Expression {
    const name = nameOf(word);
    if (!member || !isStatic(member)) return { kind: "member", object, name };
    const { path, offset } = placeOf(word);
    // Each instance of a generic class has its own.
    const key = `${path}:${offset}${owner.args.length > 0 ? ` ${owner.id}` : ""}`;
    return { kind: "global", key, name, path, type: this.types.of(type) };
  }

  /** A library's property is a call with no arguments. Those that tell a size or give elements have the linker's names. */
  libraryProperty(word: Token, object: Expression, type: CsType | undefined): Expression {
    if (word.text === "Values" && valueTypeOf(type)) return object;
    const isSize = word.text === "Length" || word.text === "Count";
    const call = this.call(isSize ? "size" : nameOf(word), word, [], { receiver: object });
    return isSize && this.types.of(type).kind === "container" ? cast(INT, call) : call;
  }
}
