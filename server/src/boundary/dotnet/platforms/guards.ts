import { readPrefix } from "../../../languages/csharp/prefix";
import { choiceIn } from "../../../languages/csharp/statements";
import type { MemberSyntax, MethodSyntax } from "../../../languages/csharp/syntax";
import { afterTypeArguments, findAtTop, splitAt, splitList, TYPE_KEYWORDS } from "../../../languages/csharp/words";
import { ifCertain } from "../../../model/certainty";
import { cached, unique } from "../../../model/collections";
import { closerOf, insideBrackets, openerBefore, type Token } from "../../../model/token";
import { evaluate } from "../../../semantics/csharp/constants";
import type { Expressions } from "../../../semantics/csharp/expressions";
import type { Target } from "../../../targets/target";
import { stemOf } from "../../../workspace/paths";
import { assignmentsTo, bodyOf, codeAround, type Declared, declaredAs, valueAfter } from "../usage/declared";
import { attributesAllow, namesSystem, platformsIn } from "./attributes";
import { DeadCode, type Oracle } from "./dead-code";
import { platformConstant, probe, type Value } from "./probes";
import { systemsOfLibrary } from "./systems";

type Tokens = readonly Token[];

/** How many helpers, each defined by the next, are followed. */
const DEEPEST = 12;

const ASSERTS_TRUE = /(^|\.)((Debug|Trace)\.Assert|Skip\.IfNot|Assert\.SkipUnless|Assume\.That)$/;
const ASSERTS_FALSE = /(^|\.)(Skip\.If|Assert\.SkipWhen)$/;
const ENDS_PROCESS = /(^|\.)Environment\.(Exit|FailFast)$/;

const compact = (tokens: Tokens): string => tokens.map(({ text }) => text).join("");

/** Works out, for one host, the tests of the platform that code makes at run time. */
export class Guards {
  private readonly bodies = new Map<Token | undefined, { dead: DeadCode | undefined; isProbing: boolean }>();
  private readonly values = new Map<Token, { value: Value | undefined }>();
  /** Grows whenever an answer rests on the platform. */
  private probes = 0;
  private depth = 0;

  constructor(
    private readonly host: Target,
    /** Inside a helper, the values that its parameters are given, by their names. */
    private readonly given: ReadonlyMap<Token, Value> = new Map(),
  ) {}

  /** Undefined while that code is being worked out, or where it nests too deep. */
  deadCodeOf(code: Tokens, expressions: Expressions): DeadCode | undefined {
    let body = this.bodies.get(code[0]);
    if (!body) {
      body = { dead: undefined, isProbing: false };
      this.bodies.set(code[0], body);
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
      valueOf: (tokens) => this.valueOf(tokens, expressions),
      matches: (value, pattern) => this.matches(value, pattern, expressions),
      allows: (declaration) => {
        const { attributes, start } = readPrefix(declaration);
        const isAllowed = attributesAllow(attributes, expressions.scopeOf(start), this.host);
        if (!isAllowed) this.probes++;
        return isAllowed;
      },
      stops: (call) => this.stops(call, expressions),
    };
  }

  private valueOf(tokens: Tokens, expressions: Expressions): Value | undefined {
    const of = (part: Tokens): Value | undefined => this.valueOf(part, expressions);
    const choice = choiceIn(tokens);
    if (choice) {
      const holds = of(choice[0]);
      return typeof holds === "boolean" ? of(choice[holds ? 1 : 2]) : undefined;
    }
    for (const [operator, decisive] of [
      ["||", true],
      ["&&", false],
      ["|", true],
      ["&", false],
    ] as const) {
      const operands = splitAt(tokens, (text) => text === operator);
      if (operands.length > 1) return joined(operands.map(of), decisive);
    }
    const keyword = findAtTop(tokens, 0, (text) => text === "switch");
    if (keyword < tokens.length && closerOf(tokens, keyword + 1) === tokens.length - 1) {
      const subject = of(tokens.slice(0, keyword));
      for (const arm of splitList(insideBrackets(tokens, keyword + 1))) {
        const [pattern = [], result = []] = splitAt(arm, (text) => text === "=>");
        const isTaken = this.matches(subject, pattern, expressions);
        if (isTaken !== false) return isTaken && of(result);
      }
      return undefined;
    }
    const at = comparisonIn(tokens);
    const operator = tokens[at]?.text;
    if (operator === "is") return this.matches(of(tokens.slice(0, at)), tokens.slice(at + 1), expressions);
    if (operator) return compared(of(tokens.slice(0, at)), operator, of(tokens.slice(at + 1)));
    if (tokens[0]?.text === "!") return negated(of(tokens.slice(1)));
    if (tokens[0]?.text !== "(") return this.operand(tokens, expressions);
    if (closerOf(tokens, 0) === tokens.length - 1) return of(insideBrackets(tokens, 0));
    return TYPE_KEYWORDS.has(tokens[1]?.text ?? "") && tokens[2]?.text === ")" ? of(tokens.slice(3)) : undefined;
  }

  private matches(value: Value | undefined, pattern: Tokens, expressions: Expressions): boolean | undefined {
    const against = (part: Tokens): boolean | undefined => this.matches(value, part, expressions);
    const [head = [], condition] = splitAt(pattern, (text) => text === "when");
    if (condition) return joined([against(head), this.valueOf(condition, expressions)], false);
    const alternatives = splitAt(pattern, (text) => text === "or");
    if (alternatives.length > 1) return joined(alternatives.map(against), true);
    if (pattern[0]?.text === "not") return negated(against(pattern.slice(1)));
    if (pattern[0]?.text === "(" && closerOf(pattern, 0) === pattern.length - 1) return against(pattern.slice(1, -1));
    if (compact(pattern) === "_" || pattern[0]?.text === "var") return true;
    return value === undefined ? undefined : compared(value, "==", this.valueOf(pattern, expressions));
  }

  private operand(tokens: Tokens, expressions: Expressions): Value | undefined {
    const [first] = tokens;
    if (!first || tokens.length > 40) return undefined;
    const text = compact(tokens);
    if (text === "true" || text === "false") return text === "true";
    if (/^\d+$/.test(text)) return Number(text);
    if (tokens.length === 1 && (first.kind === "char" || /^"[^\\]*"$/.test(text))) return text;
    const open = text.endsWith(")") ? openerBefore(tokens, tokens.length - 1) : tokens.length;
    const [name, args] = [tokens.slice(0, open), splitList(insideBrackets(tokens, open))];
    // A `Lazy<T>` stands for what its lambda gives.
    if (/^new(Lazy<\w+>)?\(\(\)=>/.test(text)) return this.valueOf(args[0]?.slice(3) ?? [], expressions);
    const declared = declaredAs(name, expressions);
    if (!declared && text.endsWith(".Value")) return this.operand(tokens.slice(0, -2), expressions);
    if (declared) return this.inside(declared.member, args, expressions, (guards) => guards.valueDeclared(declared));
    const owner = name.at(-2)?.text === "." ? ifCertain(() => expressions.typeNamed(name.slice(0, -2))) : undefined;
    if (owner?.kind === "named" && owner.keyword === "enum" && !owner.isBuiltIn)
      return `${owner.name}.${name.at(-1)?.text}`;
    const named = name.at(-1)?.text === "IsOSPlatform" && args[0] ? this.valueOf(args[0], expressions) : undefined;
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
    const sources = isComputed
      ? member.tokens.filter(({ text }, at) => text === "return" || (text === "=>" && !isLambda(member.tokens, at)))
      : assignmentsTo(declared);
    const live = sources.filter(
      ({ offset }) => !this.deadCodeOf(codeAround(expressions.file, offset), expressions)?.covers(offset),
    );
    const values = unique(live.map((sign) => this.valueOf(valueAfter(sign, expressions), expressions)));
    // A flag that only another platform sets stays false.
    if (live.length === 0 && member?.kind === "field" && member.typeText === "bool") return false;
    return values.length === 1 ? values[0] : undefined;
  }

  private stops(call: Tokens, expressions: Expressions): boolean {
    const open = openerBefore(call, call.length - 1);
    const [name, args] = [call.slice(0, open), splitList(insideBrackets(call, open))];
    const text = compact(name);
    if (ENDS_PROCESS.test(text)) return true;
    if (ASSERTS_TRUE.test(text) || ASSERTS_FALSE.test(text))
      return this.valueOf(args[0] ?? [], expressions) === ASSERTS_FALSE.test(text);
    const { member, expressions: own } = declaredAs(name, expressions) ?? {};
    if (member?.kind !== "method" || !own) return false;
    if (this.lacksLibrary(member, own)) return true;
    const body = bodyOf(member.tokens);
    const throws = (guards: Guards): boolean | undefined => guards.deeper(() => guards.deadCodeOf(body, own)?.throws);
    return body[0]?.text === "throw" || this.inside(member, args, expressions, throws) === true;
  }

  /** Looks into a helper, with the arguments that speak of the platform bound to its parameters. */
  private inside<Result>(
    member: MemberSyntax | undefined,
    args: readonly Tokens[],
    expressions: Expressions,
    look: (guards: Guards) => Result,
  ): Result {
    const given = new Map<Token, Value>();
    for (const [index, parameter] of (member?.kind === "method" ? member.parameters() : []).entries()) {
      const [argument = [], before] = [args[index], this.probes];
      const value = this.valueOf(argument, expressions);
      const isAboutPlatform = this.probes > before || platformConstant(compact(argument)) !== undefined;
      if (parameter && value !== undefined && isAboutPlatform) given.set(parameter.name, value);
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

/** The index of the operator, or the length. */
function comparisonIn(tokens: Tokens): number {
  const at = findAtTop(tokens, 0, (text) => /^([=!<>]=|is)$/.test(text));
  return at < tokens.length || tokens.some((_, open) => afterTypeArguments(tokens, open))
    ? at
    : findAtTop(tokens, 0, (text) => text === "<" || text === ">");
}

/** Whether an arrow is in brackets other than those of a property's accessors. */
function isLambda(tokens: Tokens, arrow: number): boolean {
  return openerBefore(tokens, arrow) >= 0 && tokens[arrow - 1]?.text !== "get";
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
  if (typeof left !== "number" || typeof right !== "number") return undefined;
  return left === right ? operator.endsWith("=") : left < right === operator.startsWith("<");
}
