import type { Token } from "../../model/token";

/** The code of a member as a tree. It keeps what the analyses tell apart; anything else is `other`, with its parts. */

/** A type as it is written. */
export type TypeTokens = readonly Token[];

export type Form =
  /** A number, a character, `true`, `false` or `null`. */
  | { readonly kind: "literal"; readonly text: string }
  /** A string, with the expressions that are put into it. */
  | { readonly kind: "text"; readonly holes: readonly Code[] }
  | { readonly kind: "this" | "base" }
  /** `local` is its declaration, where the member itself declares it. */
  | {
      readonly kind: "name";
      readonly word: Token;
      readonly typeArguments: readonly TypeTokens[];
      local?: Local | undefined;
    }
  /** After `.`, `?.` or `->`. */
  | {
      readonly kind: "member";
      readonly object: Code;
      readonly word: Token;
      readonly typeArguments: readonly TypeTokens[];
      readonly isConditional: boolean;
    }
  | {
      readonly kind: "element";
      readonly object: Code;
      readonly args: readonly Argument[];
      readonly isConditional: boolean;
    }
  /** `: base(...)` and `: this(...)` are calls too. */
  | { readonly kind: "call"; readonly callee: Code; readonly args: readonly Argument[] }
  | {
      readonly kind: "argument";
      readonly label: Token | undefined;
      readonly passing: "value" | "ref" | "out" | "in";
      readonly value: Code;
    }
  /** `new T(args) { items }`. It has no type where the place that it goes to gives one. */
  | {
      readonly kind: "new";
      readonly type: TypeTokens | undefined;
      readonly args: readonly Argument[];
      readonly items: readonly Code[];
    }
  /** `new T[sizes] { items }`, `stackalloc`, `[items]` or `{ items }`. The type is that of an element. */
  | {
      readonly kind: "array";
      readonly type: TypeTokens | undefined;
      readonly sizes: readonly Code[];
      readonly items: readonly Code[];
    }
  | { readonly kind: "with"; readonly object: Code; readonly items: readonly Code[] }
  /** `Name = value` among the items of `new` or `with`, or the initialiser of a field or a property. */
  | { readonly kind: "setting"; readonly word: Token; readonly value: Code }
  /** `[key] = value` among such items. */
  | { readonly kind: "entry"; readonly args: readonly Argument[]; readonly value: Code }
  | { readonly kind: "tuple"; readonly args: readonly Argument[] }
  /** A cast, or `as`. */
  | { readonly kind: "cast"; readonly type: TypeTokens; readonly operand: Code }
  | { readonly kind: "sizeof" | "typeof" | "default"; readonly type: TypeTokens | undefined }
  /** A run of one binary operator is one node. Patterns are joined by `and`, `or` and `not`. */
  | { readonly kind: "operation"; readonly operator: string; readonly operands: readonly Code[] }
  /** `operator` is empty for a plain `=`. `++` and `--` have no value. */
  | {
      readonly kind: "assignment";
      readonly operator: string;
      readonly target: Code;
      readonly value: Code | undefined;
      readonly givesOldValue: boolean;
    }
  /** An `if` statement, or `?:`. */
  | {
      readonly kind: "if" | "choice";
      readonly condition: Code;
      readonly ifTrue: Code;
      readonly ifFalse: Code | undefined;
    }
  | { readonly kind: "is"; readonly operand: Code; readonly pattern: Code }
  /** A `switch` expression. */
  | { readonly kind: "match"; readonly subject: Code; readonly arms: readonly Case[] }
  /** The items of a `switch` statement have its cases among them. */
  | { readonly kind: "switch"; readonly subject: Code; readonly items: readonly Code[] }
  /** With no pattern it takes everything. Only the arm of a `match` has a value. */
  | {
      readonly kind: "case";
      readonly pattern: Code | undefined;
      readonly guard: Code | undefined;
      readonly value: Code | undefined;
    }
  /** A local or a parameter. It has no type where that is inferred. */
  | {
      readonly kind: "variable";
      readonly word: Token;
      readonly type: TypeTokens | undefined;
      /** Such as `ref`, `params` or `const`. */
      readonly modifiers: readonly string[];
      readonly value: Code | undefined;
    }
  /** A local function has a name. Where `=>` stands for the braces, the body is a `return`. */
  | {
      readonly kind: "function";
      readonly role: "method" | "primary constructor" | "get" | "set" | "local" | "lambda";
      readonly word: Token | undefined;
      readonly typeParameters: readonly string[];
      readonly result: TypeTokens | undefined;
      readonly parameters: readonly Variable[];
      readonly body: Code | undefined;
    }
  /** Unlike a block, a `sequence` declares its names for what follows it. */
  | { readonly kind: "block" | "sequence"; readonly items: readonly Code[] }
  | {
      readonly kind: "loop";
      readonly setup: readonly Code[];
      readonly condition: Code | undefined;
      readonly steps: readonly Code[];
      readonly body: Code;
      readonly testsLast: boolean;
    }
  | { readonly kind: "foreach"; readonly collection: Code; readonly variable: Code; readonly body: Code }
  | {
      readonly kind: "try";
      readonly body: Code;
      readonly handlers: readonly Code[];
      readonly cleanup: Code | undefined;
    }
  | { readonly kind: "return" | "throw"; readonly value: Code | undefined }
  | { readonly kind: "break" | "continue" | "goto" | "label" }
  | { readonly kind: "other"; readonly parts: readonly Code[] };

/** A statement or an expression. Brackets around an expression, `checked`, `ref` and a `!` after it leave no node. */
export type Code = Form & { readonly first: Token; readonly last: Token; parent?: Code };

export type Kind<Name extends Code["kind"]> = Code & { readonly kind: Name };
export type Argument = Kind<"argument">;
export type Case = Kind<"case">;
export type Variable = Kind<"variable">;
export type Routine = Kind<"function">;
export type Local = Variable | Routine;

/** In the order in which they are run. */
export function partsOf(code: Code): readonly Code[] {
  const slots = slotsOf(code);
  return (slots.includes(undefined) ? slots.filter((part) => part !== undefined) : slots) as readonly Code[];
}

function slotsOf(code: Code): readonly (Code | undefined)[] {
  switch (code.kind) {
    case "text":
      return code.holes;
    case "member":
      return [code.object];
    case "element":
      return [code.object, ...code.args];
    case "call":
      return [code.callee, ...code.args];
    case "new":
      return [...code.args, ...code.items];
    case "array":
      return [...code.sizes, ...code.items];
    case "with":
      return [code.object, ...code.items];
    case "entry":
      return [...code.args, code.value];
    case "tuple":
      return code.args;
    case "cast":
      return [code.operand];
    case "operation":
      return code.operands;
    case "assignment":
      return [code.target, code.value];
    case "if":
    case "choice":
      return [code.condition, code.ifTrue, code.ifFalse];
    case "is":
      return [code.operand, code.pattern];
    case "match":
      return [code.subject, ...code.arms];
    case "switch":
      return [code.subject, ...code.items];
    case "case":
      return [code.pattern, code.guard, code.value];
    case "argument":
    case "setting":
    case "variable":
    case "return":
    case "throw":
      return [code.value];
    case "function":
      return [...code.parameters, code.body];
    case "block":
    case "sequence":
      return code.items;
    case "loop":
      return [...code.setup, code.condition, code.body, ...code.steps];
    case "foreach":
      return [code.collection, code.variable, code.body];
    case "try":
      return [code.body, ...code.handlers, code.cleanup];
    case "other":
      return code.parts;
    default:
      return [];
  }
}

/** A node and all that lies in it. */
export function nodesIn(code: Code, enters: (part: Code) => boolean = () => true): Code[] {
  const nodes = [code];
  for (const node of nodes) for (const part of partsOf(node)) if (enters(part)) nodes.push(part);
  return nodes;
}

/** What a node lies in, the innermost first. */
export function nodesAround(code: Code): Code[] {
  const around: Code[] = [];
  for (let node = code.parent; node; node = node.parent) around.push(node);
  return around;
}

/** The call of which a node is the callee. */
export function callOf(code: Code | undefined): Kind<"call"> | undefined {
  return code?.parent?.kind === "call" && code.parent.callee === code ? code.parent : undefined;
}

/** The last name of `name` or `a.b.name`. */
export function lastWordOf(code: Code | undefined): Token | undefined {
  return code?.kind === "name" || code?.kind === "member" ? code.word : undefined;
}

/** `nameof` only spells what it is given. */
export function isInNameof(code: Code): boolean {
  return nodesAround(code).some((node) => node.kind === "call" && lastWordOf(node.callee)?.text === "nameof");
}
