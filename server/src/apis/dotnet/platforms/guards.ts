import { readPrefix } from "../../../languages/csharp/prefix";
import type { MemberSyntax, MethodSyntax } from "../../../languages/csharp/syntax";
import { type Argument, type Case, type Code, type Kind, lastWordOf, nodesIn } from "../../../languages/csharp/tree";
import { TYPE_KEYWORDS } from "../../../languages/csharp/words";
import { ifCertain } from "../../../model/certainty";
import { cached, unique } from "../../../model/collections";
import type { Token } from "../../../model/token";
import { evaluate } from "../../../semantics/csharp/constants";
import type { Expressions } from "../../../semantics/csharp/expressions";
import type { Target } from "../../../targets/target";
import { systemsOfLibrary } from "../../../workspace/dotnet/systems";
import { stemOf } from "../../../workspace/paths";
import { type Assignment, assignmentsTo, type Declared, declaredAs } from "../usage/declared";
import { attributesAllow, namesSystem, platformsIn } from "./attributes";
import { DeadCode, type Oracle } from "./dead-code";
import { platformConstant, probe, type Value } from "./probes";

/** How many helpers, each defined by the next, are followed. */
const DEEPEST = 12;

const ASSERTS_TRUE = /^((Debug|Trace)\.Assert|Skip\.IfNot|Assert\.SkipUnless|Assume\.That)$/;
const ASSERTS_FALSE = /^(Skip\.If|Assert\.SkipWhen)$/;
const ENDS_PROCESS = /^Environment\.(Exit|FailFast)$/;

/** Without spaces. */
function textOf(code: Code, expressions: Expressions): string {
  return expressions
    .tokensOf(code)
    .map(({ text }) => text)
    .join("");
}

/** Works out, for one host, the tests of the platform that code makes at run time. */
export class Guards {
  private readonly bodies = new Map<Code, { dead: DeadCode | undefined; isProbing: boolean }>();
  private readonly values = new Map<Token, { value: Value | undefined }>();
  /** Grows whenever an answer rests on the platform. */
  private probes = 0;
  private depth = 0;

  constructor(
    private readonly host: Target,
    /** Inside a helper, the values that its parameters are given, by their names. */
    private readonly given: ReadonlyMap<Token, Value> = new Map(),
  ) {}

  /** That of the member at an offset. Undefined while it is being worked out, or where it cannot be read. */
  deadCodeAt(offset: number, expressions: Expressions): DeadCode | undefined {
    const code = expressions.bodyAt(offset)?.root;
    if (!code) return undefined;
    let body = this.bodies.get(code);
    if (!body) {
      body = { dead: undefined, isProbing: false };
      this.bodies.set(code, body);
      const before = this.probes;
      const dead = ifCertain(() => new DeadCode(code, this.oracleFor(expressions)));
      body.isProbing = this.probes > before;
      // Code that is dead on every platform is no sign of what it is meant for.
      if (body.isProbing) body.dead = dead;
    } else if (body.isProbing) this.probes++;
    return body.dead;
  }

  private oracleFor(expressions: Expressions): Oracle {
    return {
      valueOf: (code) => this.valueOf(code, expressions),
      matches: (value, label) => this.takes(label, value, expressions),
      allows: (routine) => {
        if (routine.first.text !== "[") return true;
        const { attributes, start } = readPrefix(expressions.tokensOf(routine));
        const isAllowed = attributesAllow(attributes, expressions.scopeOf(start), this.host);
        if (!isAllowed) this.probes++;
        return isAllowed;
      },
      stops: (call) => this.stops(call, expressions),
    };
  }

  private valueOf(code: Code | undefined, expressions: Expressions): Value | undefined {
    const of = (part: Code | undefined): Value | undefined => this.valueOf(part, expressions);
    switch (code?.kind) {
      case "literal":
        if (code.text === "true" || code.text === "false") return code.text === "true";
        if (/^\d+$/.test(code.text)) return Number(code.text);
        return code.first.kind === "char" ? code.text : undefined;
      case "text":
        return /^"[^\\]*"$/.test(code.first.text) ? code.first.text : undefined;
      case "choice": {
        const holds = of(code.condition);
        return typeof holds === "boolean" ? of(holds ? code.ifTrue : code.ifFalse) : undefined;
      }
      case "match": {
        const subject = of(code.subject);
        for (const arm of code.arms) {
          const isTaken = this.takes(arm, subject, expressions);
          if (isTaken !== false) return isTaken && of(arm.value);
        }
        return undefined;
      }
      case "is":
        return this.matches(of(code.operand), code.pattern, expressions);
      case "operation":
        return /^(\|\|?|&&?|!|[=!]=|[<>]=?)$/.test(code.operator)
          ? operated(code.operator, code.operands.map(of))
          : undefined;
      case "cast":
        return TYPE_KEYWORDS.has(code.type[0]?.text ?? "") ? of(code.operand) : undefined;
      case "new": {
        // A `Lazy<T>` stands for what its lambda gives.
        const maker = (code.type?.[0]?.text ?? "Lazy") === "Lazy" ? code.args[0]?.value : undefined;
        return maker?.kind === "function" && maker.body?.kind === "return" ? of(maker.body.value) : undefined;
      }
      case "name":
      case "member":
      case "call":
      case "sizeof":
        return this.operand(code, expressions);
      default:
        return undefined;
    }
  }

  private takes({ pattern, guard }: Case, value: Value | undefined, expressions: Expressions): boolean | undefined {
    const matches = pattern ? this.matches(value, pattern, expressions) : true;
    return guard ? joined([matches, this.valueOf(guard, expressions)], false) : matches;
  }

  private matches(value: Value | undefined, pattern: Code, expressions: Expressions): boolean | undefined {
    if (pattern.first.text === "var") return true;
    if (pattern.kind === "operation") {
      const { operator, operands } = pattern;
      const each = (): (boolean | undefined)[] => operands.map((part) => this.matches(value, part, expressions));
      if (operator === "or" || operator === "and") return joined(each(), operator === "or");
      if (operator === "not") return negated(each()[0]);
      if (operands.length === 1) return compared(value, operator, this.valueOf(operands[0], expressions));
    }
    return value === undefined ? undefined : compared(value, "==", this.valueOf(pattern, expressions));
  }

  private operand(code: Code, expressions: Expressions): Value | undefined {
    const [name, args] = code.kind === "call" ? [code.callee, code.args] : [code, []];
    const declared = declaredAs(name, expressions);
    if (declared) return this.inside(declared.member, args, expressions, (guards) => guards.valueDeclared(declared));
    if (code.kind === "member") {
      if (code.word.text === "Value") return this.valueOf(code.object, expressions);
      const owner = ifCertain(() => expressions.typeSpelledBy(code.object));
      if (owner?.kind === "named" && owner.keyword === "enum" && !owner.isBuiltIn)
        return `${owner.name}.${code.word.text}`;
    }
    const text = textOf(code, expressions);
    const named = lastWordOf(name)?.text === "IsOSPlatform" ? this.valueOf(args[0]?.value, expressions) : undefined;
    const answer = probe(named === undefined ? text : `IsOSPlatform(${named})`, this.host);
    if (answer) this.probes++;
    return answer ? answer.value : platformConstant(text);
  }

  /** A helper counts only if it asks for the platform. Any other variable may be set in ways that are not seen. */
  private valueDeclared(declared: Declared): Value | undefined {
    if (this.given.has(declared.name)) {
      this.probes++;
      return this.given.get(declared.name);
    }
    const { value } = cached(this.values, declared.name, () => {
      this.values.set(declared.name, { value: undefined });
      const before = this.probes;
      const found = this.deeper(() => this.promised(declared) ?? this.computed(declared));
      return { value: this.probes > before ? found : undefined };
    });
    if (value !== undefined) this.probes++;
    return value;
  }

  /** `[SupportedOSPlatformGuard]` says that a member is false on every other platform. */
  private promised({ member, name, expressions }: Declared): false | undefined {
    const attributes = member && "attributes" in member ? member.attributes : [];
    const platforms = platformsIn(attributes, "SupportedOSPlatformGuard", expressions.scopeOf(name));
    if (platforms.length === 0 || namesSystem(platforms, this.host)) return undefined;
    this.probes++;
    return false;
  }

  private computed(declared: Declared): Value | undefined {
    const { member, expressions } = declared;
    const isComputed = member?.kind === "method" || (member?.kind === "property" && !member.isAutomatic);
    const live = (isComputed ? resultsOf(declared) : assignmentsTo(declared)).filter(
      ({ at: { offset } }) => !this.deadCodeAt(offset, expressions)?.covers(offset),
    );
    const values = unique(live.map(({ value }) => this.valueOf(value, expressions)));
    // A flag that only another platform sets stays false.
    if (live.length === 0 && member?.kind === "field" && member.typeText === "bool") return false;
    return values.length === 1 ? values[0] : undefined;
  }

  private stops({ callee, args }: Kind<"call">, expressions: Expressions): boolean {
    const text = [callee.kind === "member" ? callee.object : undefined, callee]
      .map((each) => lastWordOf(each)?.text)
      .join(".");
    if (ENDS_PROCESS.test(text)) return true;
    if (ASSERTS_TRUE.test(text) || ASSERTS_FALSE.test(text))
      return this.valueOf(args[0]?.value, expressions) === ASSERTS_FALSE.test(text);
    const { member, expressions: own } = declaredAs(callee, expressions) ?? {};
    if (member?.kind !== "method" || !own) return false;
    if (this.lacksLibrary(member, own)) return true;
    if (member.modifiers.has("extern")) return false;
    const { offset } = member.name;
    const throws = (guards: Guards): boolean | undefined => guards.deeper(() => guards.deadCodeAt(offset, own)?.throws);
    return startsByThrowing(own.bodyAt(offset)?.root) || this.inside(member, args, expressions, throws) === true;
  }

  /** Looks into a helper, with the arguments that speak of the platform bound to its parameters. */
  private inside<Result>(
    member: MemberSyntax | undefined,
    args: readonly Argument[],
    expressions: Expressions,
    look: (guards: Guards) => Result,
  ): Result {
    const given = new Map<Token, Value>();
    for (const [index, parameter] of (member?.kind === "method" ? member.parameters() : []).entries()) {
      const [argument, before] = [args[index]?.value, this.probes];
      const value = this.valueOf(argument, expressions);
      if (!argument || value === undefined) continue;
      const isAboutPlatform = this.probes > before || platformConstant(textOf(argument, expressions)) !== undefined;
      if (parameter && isAboutPlatform) given.set(parameter.name, value);
    }
    // One level is enough for a test that is handed on, and more could be costly.
    if (given.size === 0 || this.given.size > 0) return look(this);
    this.probes++;
    return look(new Guards(this.host, given));
  }

  /** Whether a method is imported from a library of another system, so that a call throws. */
  private lacksLibrary({ attributes, name }: MethodSyntax, expressions: Expressions): boolean {
    const library = attributes.find((each) => /^(Dll|Library)Import$/.test(each.name))?.positional[0];
    const written = library && ifCertain(() => String(evaluate(library, expressions.scopeOf(name))));
    const systems = written ? systemsOfLibrary(stemOf(written)) : [];
    if (systems.length > 0) this.probes++;
    return systems.length > 0 && !systems.includes(this.host.system);
  }

  private deeper<Result>(compute: () => Result): Result | undefined {
    if (this.depth >= DEEPEST) return undefined;
    this.depth++;
    try {
      return compute();
    } finally {
      this.depth--;
    }
  }
}

/** What a method or a property returns. */
function resultsOf({ name, expressions }: Declared): Assignment[] {
  const root = expressions.bodyAt(name.offset)?.root;
  if (!root) return [{ at: name, value: undefined }];
  return nodesIn(root, (part) => part.kind !== "function" || part.role === "get").flatMap((code) =>
    code.kind === "return" ? { at: code.first, value: code.value } : [],
  );
}

function startsByThrowing(code: Code | undefined): boolean {
  if (code?.kind === "function") return startsByThrowing(code.body);
  if (code?.kind === "block") return startsByThrowing(code.items[0]);
  return code?.kind === "return" ? startsByThrowing(code.value) : code?.kind === "throw";
}

function operated(operator: string, values: readonly (Value | undefined)[]): boolean | undefined {
  if (operator === "!") return negated(values[0]);
  if (values.length === 1) return undefined;
  if (/^[|&]/.test(operator)) return joined(values, operator.startsWith("|"));
  return values.length === 2 ? compared(values[0], operator, values[1]) : undefined;
}

/** `decisive` is true for "or", and false for "and". */
function joined(values: readonly (Value | undefined)[], decisive: boolean): boolean | undefined {
  if (values.includes(decisive)) return decisive;
  return values.every((value) => value === !decisive) ? !decisive : undefined;
}

function negated(value: Value | undefined): boolean | undefined {
  return typeof value === "boolean" ? !value : undefined;
}

function compared(left: Value | undefined, operator: string, right: Value | undefined): boolean | undefined {
  if (left === undefined || typeof left !== typeof right) return undefined;
  if (operator === "==" || operator === "!=") return (left === right) === (operator === "==");
  if (!/^[<>]=?$/.test(operator) || typeof left !== "number" || typeof right !== "number") return undefined;
  return left === right ? operator.endsWith("=") : left < right === operator.startsWith("<");
}
