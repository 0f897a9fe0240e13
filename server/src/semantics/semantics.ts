import { readQualifiedName, spellName } from "../expressions/names";
import { type Expression, parseExpression } from "../expressions/parser";
import { type Assumption, attempt, certain, mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import type { Measurer } from "../model/layout";
import { LIMITS } from "../model/limits";
import type {
  Declarator,
  EnumSyntax,
  Language,
  Problem,
  QualifiedName,
  RecordSyntax,
  TypeSyntax,
} from "../model/syntax";
import { spell, type Token } from "../model/token";
import { integer, type RecordBody, type RecordType, type Type, withoutAliases } from "../model/types";
import type { Unit } from "../model/unit";
import type { Target } from "../targets/target";
import { Evaluation } from "./constants";
import type { Context, Operand } from "./context";
import { type Declared, type DeclaredObject, declaredBy, enumeratorsOf, isBuiltIn } from "./declared";
import { Enumeration } from "./enums";
import { keywordType, scalarType } from "./keyword-types";
import { requestedAlignBits, withTypeAttributes } from "./layout-attributes";
import { NameLookup } from "./lookup";
import { memberNamesOf, recordBody } from "./records";
import { type Entity, MemberScope, type Scope } from "./scopes";
import { variableOperand } from "./variables";

export interface Tracked<Value> {
  readonly value: Value | Unresolved;
  readonly assumed: readonly Assumption[];
}

/** What has been worked out for one unit, keyed by syntax. */
class Memo {
  readonly results = new Map<object, Tracked<unknown>>();
  readonly underWay = new Set<object>();
  readonly records = new Map<RecordSyntax, RecordType>();
  readonly enumerations = new Map<EnumSyntax, Enumeration>();
  readonly memberScopes = new Map<object, MemberScope>();
}

const orUnknown = (type: Type | Unresolved): Type =>
  type instanceof Unresolved ? { kind: "unknown", why: type } : type;

/** Gives meaning to syntax on one target: names to types and constants, each worked out once and on demand. */
export class Semantics implements Context {
  readonly measurer: Measurer;
  private readonly names: NameLookup;
  private readonly memos = new WeakMap<Unit, Memo>();
  private depth = 0;
  /** What the result being worked out rests on so far. */
  private assumed = NO_ASSUMPTIONS;

  constructor(
    readonly target: Target,
    measurer: Measurer,
    wellKnown: (language: Language) => Unit | undefined,
  ) {
    this.names = new NameLookup(this, wellKnown);
    const noting = (type: Type): Type => {
      let bare = withoutAliases(type);
      while ("element" in bare) bare = withoutAliases(bare.element);
      if (bare.kind === "record") this.assume(measurer.layoutOf(bare).assumed);
      return type;
    };
    this.measurer = {
      extentOf: (type) => measurer.extentOf(noting(type)),
      preferredAlignBits: (type) => measurer.preferredAlignBits(noting(type)),
      layoutOf: (record) => measurer.layoutOf(noting(record) as RecordType),
      membersOf: (record) => measurer.membersOf(record),
    };
  }

  /** Runs a computation and tells which assumptions it used. */
  track<Value>(compute: () => Value): Tracked<Value> {
    const outer = this.assumed;
    this.assumed = NO_ASSUMPTIONS;
    const value = attempt(compute);
    const { assumed } = this;
    this.assumed = outer;
    return { value, assumed };
  }

  typeOf(syntax: TypeSyntax, scope: Scope): Type {
    return orUnknown(attempt(() => this.resolve(syntax, scope)));
  }

  declaredType({ type, attributes }: Declarator, scope: Scope): Type {
    return orUnknown(attempt(() => withTypeAttributes(this.resolve(type, scope), attributes, scope, this)));
  }

  typeNamed(tokens: readonly Token[], scope: Scope): Type {
    const declarator = scope.unit.readTypeName(tokens);
    if (!declarator) throw new Unresolved(`cannot read the type '${spell(tokens)}'`);
    return this.declaredType(declarator, scope);
  }

  startsType(tokens: readonly Token[], index: number, scope: Scope): boolean {
    if (scope.unit.isTypeKeyword(tokens[index]?.text ?? "")) return true;
    const name = readQualifiedName(tokens, index)?.name;
    const declared = name && this.lookup(name, "ordinary", scope)[0]?.declared;
    if (!declared) return name !== undefined && keywordType(name.name, this.target) !== undefined;
    return declared.kind === "unknown"
      ? declared.isType
      : declared.kind !== "variable" && declared.kind !== "enumerator";
  }

  lookup(name: QualifiedName, space: "tag" | "ordinary", scope: Scope): Entity[] {
    return this.names.find(name, space, scope);
  }

  operandNamed(name: QualifiedName, scope: Scope): Operand {
    const [entity] = this.lookup(name, "ordinary", scope);
    const declared = entity?.declared;
    if (entity && declared?.kind === "variable") {
      return this.once(declared, declared.name, entity.scope, () => variableOperand(declared, entity.scope, this));
    }
    if (entity && declared?.kind === "enumerator") {
      this.assume(entity.scope.assumed);
      return this.enumerationOf(declared.syntax, entity.scope).enumerator(declared.index);
    }
    if (name.name === "true" || name.name === "false") {
      return { type: integer("bool", false), value: BigInt(name.name === "true") };
    }
    if (name.name === "nullptr") return { type: { kind: "pointer", pointee: () => ({ kind: "void" }) }, value: 0n };
    if (declared?.kind === "unknown") throw this.explain(declared.problem, scope);
    throw this.explain({ reason: `unknown name '${spellName(name)}'`, unknownMacro: name.name }, scope);
  }

  evaluate(tokens: readonly Token[], scope: Scope): Operand {
    return new Evaluation(scope, this).of(this.parse(tokens, scope));
  }

  private parse(expression: readonly Token[], scope: Scope): Expression {
    return parseExpression(expression, (tokens, index) => this.startsType(tokens, index, scope));
  }

  count(tokens: readonly Token[], scope: Scope): number {
    const value = certain(this.evaluate(tokens, scope).value);
    if (typeof value !== "bigint" || value < 0n || value > Number.MAX_SAFE_INTEGER) {
      throw new Unresolved(
        `'${spell(tokens)}' is ${value} on ${this.target.name}, which cannot be a length, width or alignment`,
      );
    }
    return Number(value);
  }

  memberScope(syntax: RecordSyntax | EnumSyntax, scope: Scope): MemberScope {
    return cached(this.memoOf(scope).memberScopes, syntax, () => {
      if (syntax.kind === "enum") return MemberScope.of(scope, "", [enumeratorsOf(syntax)], undefined);
      const members = syntax.members.map((member) => declaredBy(member, true));
      return MemberScope.of(scope, this.recordOf(syntax, scope).name, members, syntax.problem);
    });
  }

  explain({ reason, unknownMacro }: Problem, { unit }: Scope): Unresolved {
    const missing = unknownMacro === undefined ? [] : unit.missingHeaders;
    const listed =
      missing.length > 3 ? [...missing.slice(0, 3), `${missing.length - 3} more headers are missing`] : missing;
    return new Unresolved(listed.length > 0 ? `${reason} (${listed.join("; ")})` : reason, unknownMacro);
  }

  recordOf(syntax: RecordSyntax, scope: Scope): RecordType {
    return cached(this.memoOf(scope).records, syntax, () => {
      const name = syntax.tag ?? syntax.typedefName;
      const resolveBody = (): RecordBody => this.once(syntax, name?.text, scope, () => recordBody(syntax, scope, this));
      let body: RecordBody | Unresolved | undefined;
      return {
        kind: "record",
        name: name ? scope.prefix + name.text : "",
        isUnion: syntax.keyword === "union",
        span: (syntax.tag ?? syntax.start).span,
        end: syntax.end.span,
        memberNames: () => memberNamesOf(syntax),
        body: () => {
          if (body) return body;
          const { value, assumed } = this.track(resolveBody);
          body = value instanceof Unresolved ? value : { ...value, assumed: mergeAssumptions(value.assumed, assumed) };
          return body;
        },
      };
    });
  }

  typedefOf(declared: DeclaredObject & Declared, scope: Scope): Type {
    const alias = (): Type => ({
      kind: "alias",
      name: scope.prefix + declared.name,
      aliased: this.declaredType(declared.declarator, scope),
      alignBits: requestedAlignBits(declared.declarator.attributes, scope, this),
    });
    return orUnknown(attempt(() => this.once(declared, declared.name, scope, alias)));
  }

  private resolve(syntax: TypeSyntax, scope: Scope): Type {
    switch (syntax.kind) {
      case "void":
      case "function":
        return { kind: syntax.kind };
      case "scalar":
        return scalarType(syntax, this.target);
      case "bit-int":
        return { kind: "bit-int", bits: this.count(syntax.width, scope), signed: syntax.sign !== "unsigned" };
      case "name":
      case "tag":
        return this.namedType(syntax, scope);
      case "record":
        return this.recordOf(syntax, scope);
      case "enum":
        return this.once(syntax, syntax.tag?.text, scope, () => this.enumerationOf(syntax, scope).type());
      case "typeof":
        if (this.startsType(syntax.operand, 0, scope)) return this.typeNamed(syntax.operand, scope);
        return new Evaluation(scope, this).declaredTypeOf(this.parse(syntax.operand, scope), syntax.operand);
      case "complex":
      case "atomic":
        return { kind: syntax.kind, element: this.resolve(syntax.of, scope) };
      case "pointer":
        return { kind: "pointer", pointee: () => this.typeOf(syntax.of, scope), bits: syntax.bits };
      case "reference":
        return { kind: "pointer", pointee: () => this.typeOf(syntax.of, scope), isReference: true };
      case "array": {
        const count = syntax.bound.length > 0 ? this.count(syntax.bound, scope) : undefined;
        return { kind: "array", element: this.resolve(syntax.of, scope), count };
      }
      case "unknown":
        throw this.explain(syntax.problem, scope);
    }
  }

  private namedType(syntax: TypeSyntax & { kind: "name" | "tag" }, scope: Scope): Type {
    const { name } = syntax;
    const found = this.lookup(name, syntax.kind === "tag" ? "tag" : "ordinary", scope);
    const [best] = found;
    if (best?.declared.kind === "unknown") throw this.explain(best.declared.problem, scope);
    // A typedef may be repeated in terms of itself.
    const usable = found.filter(
      (entity) =>
        entity.declared.kind === best?.declared.kind && !this.memoOf(entity.scope).underWay.has(entity.declared),
    );
    const own = usable.filter(({ declared }) => !isBuiltIn(declared));
    const [type, ...others] = (own.length > 0 ? own : usable).flatMap((entity) => this.entityType(entity) ?? []);
    if (type && others.some((other) => !this.alike(type, other))) {
      throw new Unresolved(`'${spellName(name)}' is defined more than once, in different ways`);
    }
    const resolved = type ?? (syntax.kind === "name" ? keywordType(name.name, this.target) : undefined);
    if (resolved) return resolved;
    const written = syntax.kind === "tag" ? `${syntax.keyword} ${spellName(name)}` : spellName(name);
    throw this.explain({ reason: `unknown type '${written}'`, unknownMacro: name.name }, scope);
  }

  private entityType({ declared, scope }: Entity): Type | undefined {
    if (declared.kind === "typedef") return this.typedefOf(declared, scope);
    return declared.kind === "record" || declared.kind === "enum" ? this.typeOf(declared.syntax, scope) : undefined;
  }

  /** Whether two definitions of one name would lay out alike. */
  private alike(a: Type, b: Type): boolean {
    const describe = (type: Type): string => {
      const bare = withoutAliases(type);
      const { sizeBits, alignBits } = this.measurer.extentOf(type);
      const members = bare.kind === "record" ? this.measurer.membersOf(bare) : [];
      return [bare.kind, sizeBits, alignBits, ...members.map(({ name, offsetBits }) => name + offsetBits)].join();
    };
    return withoutAliases(a) === withoutAliases(b) || describe(a) === describe(b);
  }

  private enumerationOf(syntax: EnumSyntax, scope: Scope): Enumeration {
    return cached(this.memoOf(scope).enumerations, syntax, () => new Enumeration(syntax, scope, this));
  }

  /** Works a declared thing out once, and passes what it rests on to everything that uses it. */
  private once<Value>(key: object, name: string | undefined, scope: Scope, compute: () => Value): Value {
    const { results, underWay } = this.memoOf(scope);
    if (underWay.has(key)) throw new Unresolved(`'${name ?? "a type"}' is defined in terms of itself`);
    const { value, assumed } = cached(results, key, () => {
      if (this.depth >= LIMITS.nesting)
        throw new Unresolved(`definitions build on each other more than ${LIMITS.nesting} deep`);
      underWay.add(key);
      this.depth++;
      const tracked = this.track(compute);
      this.depth--;
      underWay.delete(key);
      return tracked;
    });
    this.assume(mergeAssumptions(scope.assumed, assumed));
    return certain(value) as Value;
  }

  private memoOf({ unit }: Scope): Memo {
    return cached(this.memos, unit, () => new Memo());
  }

  private assume(assumed: readonly Assumption[]): void {
    this.assumed = mergeAssumptions(this.assumed, assumed);
  }
}
