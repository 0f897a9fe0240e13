import { splitList, stepOverInitialiser } from "../expressions/angles";
import { certain, Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import { LIMITS } from "../model/limits";
import type { TypeSyntax } from "../model/syntax";
import { closerOf, findOutsideBrackets, insideBrackets, spell, stepOver, type Token } from "../model/token";
import { Evaluation } from "./constants";
import type { Context, Operand } from "./context";
import { converted } from "./conversions";
import { initialOperand } from "./cpp-expressions";
import { canonical } from "./qualifiers";
import { BindingScope, type Scope } from "./scopes";

/** Runs the body of a `constexpr` function whose variables are all numbers. */

/** How a statement ended, if not by running to its end. An operand is a `return`. */
type Jump = Operand | "break" | "continue" | undefined;

const DOES_NOTHING = /^(\(void\)\(?\w+\)?|(\[\[|__attribute__\(\()[\w:]*fallthrough_*(\]\]|\)\)))$/;
const LONGEST_IDLE = 7;

let depth = 0;
let steps = 0;
let mostSteps = 0;

const STEPS_OF_SHORT_RUN = 500;
/** How many calls have run out of steps in each view. */
const overruns = new WeakMap<Context, number>();
const repeats = new Map<object, Map<string, object>>();

/**
 * One object for equal calls of a function, once the outermost call has run for long, as `fib(80)` does.
 * It lasts only for that call, since a result may be that the call's steps ran out.
 */
export function repeatedCall(callee: object, keyOfArguments: () => string | undefined): object | undefined {
  const key = depth > 0 && steps > STEPS_OF_SHORT_RUN ? keyOfArguments() : undefined;
  if (key === undefined) return undefined;
  return cached(
    cached(repeats, callee, () => new Map()),
    key,
    () => ({}),
  );
}

export function run(body: readonly Token[], scope: Scope, context: Context): Operand {
  if (depth >= LIMITS.nesting) throw new Unresolved(`constexpr calls nest more than ${LIMITS.nesting} deep`);
  const overrunCount = overruns.get(context) ?? 0;
  if (depth++ === 0) {
    steps = 0;
    mostSteps = overrunCount < LIMITS.constexprOverruns ? LIMITS.constexprSteps : STEPS_OF_SHORT_RUN;
  }
  try {
    const jump = new Runner(body, context).sequence(0, body.length, new BindingScope(scope));
    if (typeof jump !== "object") throw new Unresolved("a constexpr function ends without a value");
    return jump;
  } finally {
    if (--depth === 0) {
      repeats.clear();
      if (steps > mostSteps) overruns.set(context, overrunCount + 1);
    }
  }
}

function outOfSteps(): Unresolved {
  const cause = mostSteps < LIMITS.constexprSteps ? `, the limit once ${LIMITS.constexprOverruns} have run out` : "";
  return new Unresolved(`a constexpr call takes more than ${mostSteps} steps${cause}`);
}

export function isAuto(type: TypeSyntax): boolean {
  return type.kind === "name" && type.name.name === "auto";
}

class Runner {
  constructor(
    private readonly tokens: readonly Token[],
    private readonly context: Context,
  ) {}

  sequence(start: number, end: number, scope: BindingScope): Jump {
    for (let index = start; index < end; index = this.endOf(index)) {
      const jump = this.statement(index, scope);
      if (jump) return jump;
    }
    return undefined;
  }

  /** The index after the statement, or the label, that starts at another. */
  private endOf(start: number): number {
    const { tokens } = this;
    const upTo = (sign: string, from = start): number =>
      findOutsideBrackets(tokens, from, ({ text }) => text === sign) + 1;
    const word = tokens[start]?.text;
    if (word === "{") return stepOver(tokens, start);
    if (word === "case" || word === "default") return upTo(":");
    if (word === "do") return upTo(";", this.endOf(start + 1));
    if (!/^(if|for|while|switch)$/.test(word ?? "")) return upTo(";");
    const end = this.endOf(this.headAt(start).body);
    return word === "if" && tokens[end]?.text === "else" ? this.endOf(end + 1) : end;
  }

  private headAt(start: number): { inside: Token[]; body: number } {
    const open = start + (this.tokens[start + 1]?.text === "constexpr" ? 2 : 1);
    return { inside: insideBrackets(this.tokens, open), body: closerOf(this.tokens, open) + 1 };
  }

  private statement(start: number, scope: BindingScope): Jump {
    if (++steps > mostSteps) throw outOfSteps();
    const { tokens, context } = this;
    const word = tokens[start]?.text;
    switch (word) {
      case "{":
        return this.sequence(start + 1, closerOf(tokens, start), new BindingScope(scope));
      case "break":
      case "continue":
        return word;
      case "case":
      case "default":
      case "static_assert":
        return undefined;
      case "return":
        return context.evaluate(tokens.slice(start + 1, this.endOf(start) - 1), scope);
      case "if": {
        const { inside, body } = this.headAt(start);
        if (this.holds(inside, scope)) return this.statement(body, new BindingScope(scope));
        const end = this.endOf(body);
        return tokens[end]?.text === "else" ? this.statement(end + 1, new BindingScope(scope)) : undefined;
      }
      case "while":
      case "for":
      case "do":
        return this.loop(start, new BindingScope(scope));
      case "switch":
        return this.choose(start, new BindingScope(scope));
      default:
        return this.simple(tokens.slice(start, this.endOf(start) - 1), scope);
    }
  }

  private holds(condition: readonly Token[], scope: Scope): boolean {
    return condition.length === 0 || Number(certain(this.context.evaluate(condition, scope).value)) !== 0;
  }

  private loop(start: number, scope: BindingScope): Jump {
    const word = this.tokens[start]?.text;
    const head = this.headAt(word === "do" ? this.endOf(start + 1) : start);
    const [first, second] = head.inside.flatMap(({ text }, index) => (text === ";" ? index : []));
    if (word === "for" && second === undefined) throw new Unresolved("a constexpr function loops over a range");
    const condition = first === undefined ? head.inside : head.inside.slice(first + 1, second);
    if (first !== undefined) this.simple(head.inside.slice(0, first), scope);
    for (let isFirst = word === "do"; isFirst || this.holds(condition, scope); isFirst = false) {
      const jump = this.statement(word === "do" ? start + 1 : head.body, new BindingScope(scope));
      if (jump === "break") break;
      if (typeof jump === "object") return jump;
      if (second !== undefined) this.simple(head.inside.slice(second + 1), scope);
    }
    return undefined;
  }

  private choose(start: number, scope: BindingScope): Jump {
    const { tokens, context } = this;
    const { inside, body } = this.headAt(start);
    const wanted = context.evaluate(inside, scope);
    const end = closerOf(tokens, body);
    let chosen = end;
    for (let index = body + 1; index < end; index = this.endOf(index)) {
      const inner = tokens.slice(index + 1, this.endOf(index)).map(({ text }) => text);
      if (!inner.includes("switch") && (inner.includes("case") || inner.includes("default")))
        throw new Unresolved("a constexpr function has a case inside a block");
      if (tokens[index]?.text === "default") chosen = index;
      if (tokens[index]?.text !== "case") continue;
      const label = (): Operand => context.evaluate(tokens.slice(index + 1, this.endOf(index) - 1), scope);
      if (certain(new Evaluation(scope, context).binary("==", wanted, label).value) === 0n) continue;
      chosen = index;
      break;
    }
    const jump = this.sequence(chosen, end, scope);
    return jump === "break" ? undefined : jump;
  }

  /** A declaration, or expressions. */
  private simple(tokens: readonly Token[], scope: BindingScope): undefined {
    const { context } = this;
    if (
      tokens.length === 0 ||
      (tokens.length <= LONGEST_IDLE && DOES_NOTHING.test(tokens.map(({ text }) => text).join("")))
    )
      return;
    if (tokens[0]?.text !== "using" && tokens[0]?.text !== "auto" && !context.startsType(tokens, 0, scope)) {
      for (const expression of splitList(tokens, stepOverInitialiser))
        certain(context.evaluate(expression, scope).value);
      return;
    }
    const declaration = scope.unit.readDeclaration(tokens);
    if (declaration.kind !== "declarators") throw new Unresolved(`cannot run '${spell(tokens.slice(0, 16))}'`);
    for (const declarator of declaration.declarators) {
      const name = declarator.name?.text ?? "";
      if (declaration.isTypedef) {
        scope.declare({ kind: "typedef", name, declaration, declarator });
        continue;
      }
      if (!/^(name|scalar|typeof)$/.test(declarator.type.kind))
        throw new Unresolved(`'${name}' in a constexpr function is no number`);
      const initial = initialOperand(declarator.initialiser ?? [], new Evaluation(scope, context));
      const type = canonical(isAuto(declarator.type) ? initial.type : context.declaredType(declarator, scope), ~0);
      const value = certain(converted(initial, type, context).value);
      scope.declare({ kind: "binding", name, argument: { kind: "value", type, value, text: name }, isVariable: true });
    }
  }
}
