import type { Code, Node } from "../../flow/code";
import type { Routine } from "../../flow/routines";
import { contentsOf } from "../../flow/walk";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Token } from "../../model/token";
import { type Type, withoutAliases } from "../../model/types";
import { LocalScope, type Scope } from "../../semantics/scopes";

/** What a function's body shows before it is run, with its macros expanded. */
export interface FunctionSyntax {
  /** Its expressions, which is the number of steps in one pass through it. */
  readonly stepCount: number;
  readonly hasLoop: boolean;
  readonly takesRemainder: boolean;
  /** It branches on a remainder, or compares one with zero. */
  readonly testsRemainder: boolean;
  /** It casts to a pointer or a reference, other than one to bytes. */
  readonly castsPointer: boolean;
  /** What it casts so is a sum, an element's address, or a variable of its own, which may hold either. */
  readonly castsOffset: boolean;
  /** The functions and methods that it calls or names. */
  readonly names: ReadonlySet<string>;
  /** Those that it calls. */
  readonly calls: ReadonlySet<string>;
}

const UNREAD: FunctionSyntax = {
  stepCount: Number.POSITIVE_INFINITY,
  hasLoop: false,
  takesRemainder: false,
  testsRemainder: false,
  castsPointer: false,
  castsOffset: false,
  names: new Set(),
  calls: new Set(),
};

const known = new WeakMap<Routine, FunctionSyntax>();

export function syntaxOf(routine: Routine): FunctionSyntax {
  return cached(known, routine, () => {
    const { parsed } = routine;
    if (!parsed) return UNREAD;
    const { body, code } = parsed;
    const { nodes, statements } = contentsOf(code);
    const locals = statements.flatMap((statement) => (statement.kind === "declaration" ? statement.locals : []));
    const variables = new Set([...routine.formals, ...locals].map(({ declarator }) => declarator?.name?.text));
    const names = new Set<string>();
    const calls = new Set<string>();
    for (const node of nodes) {
      if (node.kind === "name" && !variables.has(node.name.name)) names.add(node.name.name);
      const callee = node.kind === "call" ? node.callee : undefined;
      if (callee?.kind === "member" || (callee?.kind === "name" && !variables.has(callee.name.name)))
        calls.add(callee.name.name);
    }
    // A variable's declaration calls its class's constructor.
    for (const { declaration, args } of locals)
      if (args && declaration.base.kind === "name") calls.add(declaration.base.name.name);
    const isPointerCast = (node: Node): boolean => {
      if (node.kind !== "cast") return false;
      const isPointer = namesPointer(node.type, new LocalScope(routine.scope, body, node.at), routine);
      return isPointer ?? code.tokens[node.at]?.text === "reinterpret_cast";
    };
    const mayHoldOffset = (node: Node): boolean => {
      if (node.kind === "cast") return mayHoldOffset(node.operand);
      if (node.kind === "name") return locals.some(({ declarator }) => declarator.name?.text === node.name.name);
      return node.kind === "binary" || (node.kind === "unary" && node.operand.kind === "index");
    };
    const casts = nodes.filter(isPointerCast);
    return {
      stepCount: nodes.length,
      hasLoop: statements.some((statement) => statement.kind === "loop" && statement.condition?.kind !== "constant"),
      takesRemainder: nodes.some(isRemainder),
      testsRemainder:
        nodes.some((node) => testedBy(node, code).some(isRemainder)) ||
        statements.some((statement) => statement.kind === "if" && isRemainder(statement.condition)),
      castsPointer: casts.length > 0,
      castsOffset: casts.some(mayHoldOffset),
      names: new Set([...names, ...calls]),
      calls,
    };
  });
}

function isRemainder(node: Node): boolean {
  return node.kind === "binary" && (node.operator === "%" || node.operator === "&");
}

/** The operands that an expression takes for true or false. */
function testedBy(node: Node, { tokens }: Code): Node[] {
  if (node.kind === "choice") return [node.condition];
  if (node.kind === "unary" && node.operator === "!") return [node.operand];
  if (node.kind !== "binary") return [];
  const operands = [node.left, node.right];
  const isZero = ({ kind, at }: Node): boolean => kind === "constant" && /^0[uUlL]*$/.test(tokens[at]?.text ?? "");
  const isTest = /^(&&|\|\|)$/.test(node.operator) || (/^[=!]=$/.test(node.operator) && operands.some(isZero));
  return isTest ? operands : [];
}

/** Whether a type is a pointer or a reference to anything but bytes. Undefined if it is a template's parameter. */
function namesPointer(written: readonly Token[], scope: Scope, { view }: Routine): boolean | undefined {
  const syntax = ifCertain(() => view.unit.readTypeName(written))?.type;
  if (!syntax) return false;
  if (syntax.kind === "pointer" || syntax.kind === "reference")
    return !isBytes(view.semantics.typeOf(syntax.of, scope));
  const type = withoutAliases(view.semantics.typeOf(syntax, scope));
  if (type.kind === "unknown") return undefined;
  return type.kind === "pointer" && !isBytes(type.pointee());
}

function isBytes(type: Type): boolean {
  const bare = withoutAliases(type);
  return bare.kind === "void" || (bare.kind === "integer" && bare.name === "char");
}
