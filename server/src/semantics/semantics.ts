import type { Expression } from "../expressions/expression";
import { argumentsOf, readQualifiedName, spellName, type TemplateTest } from "../expressions/names";
import { parseExpression } from "../expressions/parser";
import { attempt, certain, IllFormed, mergeAssumptions, Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import type { Measurer } from "../model/layout";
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
import { withMissingHeaders } from "./blame";
import { basesOf } from "./classes";
import { Evaluation } from "./constants";
import type { Context, Operand } from "./context";
import { type Declared, type DeclaredObject, namesType } from "./declared";
import { Enumeration, enumsByType } from "./enums";
import { keywordType } from "./keyword-types";
import { gccTypedefAlignBits, hasGnuAttribute, requestedAlignBits, withTypeAttributes } from "./layout-attributes";
import { NameLookup } from "./lookup";
import { MemberScope } from "./member-scope";
import { Memo, PerOwner, type Tracked } from "./memo";
import { refuseUnknown } from "./named-types";
import { inheritedNames, memberNamesOf, recordBody } from "./records";
import { resolve } from "./resolve";
import type { Entity, Scope } from "./scopes";
import { instanceIn } from "./templates/argument";
import { Templates } from "./templates/templates";
import { variableOperand } from "./variables";

/** `nullptr` has a pointer's layout, and no more of one. */
const NULL_POINTEE: Type = {
  kind: "unknown",
  why: new Unresolved("structlens does not tell nullptr_t from a pointer"),
};

const orUnknown = (type: Type | Unresolved): Type =>
  type instanceof Unresolved ? { kind: "unknown", why: type } : type;

/** Gives meaning to syntax on one target: names to types and constants, each worked out once and on demand. */
export class Semantics implements Context {
  readonly measurer: Measurer;
  readonly templates: Templates = new Templates(this);
  private readonly names: NameLookup;
  private readonly memo = new Memo();
  private readonly records = new PerOwner<RecordType>();
  private readonly enumerations = new PerOwner<Enumeration>();
  private readonly memberScopes = new PerOwner<MemberScope>();
  private readonly definitions = new WeakMap<RecordType, { syntax: RecordSyntax; scope: Scope }>();

  constructor(
    readonly target: Target,
    measurer: Measurer,
    wellKnown: (language: Language) => Unit | undefined,
  ) {
    this.names = new NameLookup(this, wellKnown);
    const noting = (type: Type): Type => {
      let bare = withoutAliases(type);
      while ("element" in bare) bare = withoutAliases(bare.element);
      if (bare.kind === "record") this.memo.assume(measurer.layoutOf(bare).assumed);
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
    return this.memo.track(compute);
  }

  apartFromLibraries<Value>(compute: () => Value): Value {
    const { value, assumed } = this.track(compute);
    this.memo.assume(assumed.filter(({ library }) => !library));
    return certain(value);
  }

  typeOf(syntax: TypeSyntax, scope: Scope): Type {
    return orUnknown(attempt(() => resolve(syntax, scope, this)));
  }

  declaredType({ type, attributes }: Declarator, scope: Scope): Type {
    return orUnknown(attempt(() => withTypeAttributes(resolve(type, scope, this), attributes, scope, this)));
  }

  typeNamed(tokens: readonly Token[], scope: Scope): Type {
    const declarator = scope.unit.readTypeName(tokens);
    if (!declarator) throw new Unresolved(`cannot read the type '${spell(tokens)}'`);
    // With no name to belong to, an attribute belongs to the type.
    const attributes = declarator.attributes.map((attribute) => ({ ...attribute, isOnType: true }));
    return this.declaredType(attributes.length > 0 ? { ...declarator, attributes } : declarator, scope);
  }

  startsType(tokens: readonly Token[], index: number, scope: Scope): boolean {
    if (scope.unit.isTypeKeyword(tokens[index]?.text ?? "")) return true;
    const name = readQualifiedName(tokens, index, this.templateTest(scope))?.name;
    const declared = name && this.lookup(name, "ordinary", scope)[0]?.declared;
    return declared ? namesType(declared) : name !== undefined && keywordType(name.name, this.target) !== undefined;
  }

  isTemplate(name: QualifiedName, scope: Scope): boolean {
    const found = this.lookup(name, "ordinary", scope);
    const declared = found[0]?.declared;
    if (declared?.kind === "unknown") return declared.isType;
    // A function's name, or one that nothing declares. Neither can be compared with anything.
    return !declared || declared.kind === "failure" || this.templates.named(found) !== undefined;
  }

  private templateTest(scope: Scope): TemplateTest | undefined {
    return scope.unit.language === "cpp" ? (name) => this.isTemplate(name, scope) : undefined;
  }

  scopeNamed(name: QualifiedName, scope: Scope): Scope | undefined {
    return this.names.scopeNamed(name, scope);
  }

  lookup(name: QualifiedName, space: "tag" | "ordinary", scope: Scope): Entity[] {
    return this.names.find(name, space, scope);
  }

  operandNamed(name: QualifiedName, scope: Scope): Operand {
    const found = this.lookup(name, "ordinary", scope);
    const [entity] = found;
    const declared = entity?.declared;
    const [template, list] = [this.templates.named(found), argumentsOf(name)];
    if (template && list) return this.templates.operandOf(template, list, scope);
    if (declared?.kind === "binding" && declared.argument?.kind === "value") return declared.argument;
    if (entity && declared?.kind === "variable") {
      return this.once(declared, declared.name, entity.scope, () => variableOperand(declared, entity.scope, this));
    }
    if (entity && declared?.kind === "enumerator") {
      this.memo.assume(entity.scope.assumed);
      return this.enumerationOf(declared.syntax, entity.scope).enumerator(declared.index);
    }
    if (name.name === "true" || name.name === "false") {
      return { type: integer("bool", false), value: BigInt(name.name === "true") };
    }
    if (name.name === "nullptr") return { type: { kind: "pointer", pointee: () => NULL_POINTEE }, value: 0n };
    refuseUnknown(entity, scope, this);
    throw this.explain({ reason: `unknown name '${spellName(name)}'`, unknownMacro: name.name }, scope);
  }

  evaluate(tokens: readonly Token[], scope: Scope): Operand {
    return new Evaluation(scope, this).of(this.parse(tokens, scope));
  }

  parse(expression: readonly Token[], scope: Scope): Expression {
    return parseExpression(
      expression,
      (tokens, index) => this.startsType(tokens, index, scope),
      this.templateTest(scope),
    );
  }

  count(tokens: readonly Token[], scope: Scope): number {
    if (tokens.length === 1 && /^[1-9]\d{0,8}$/.test(spell(tokens))) return Number(spell(tokens));
    const value = certain(this.evaluate(tokens, scope).value);
    if (typeof value !== "bigint" || value < 0n || value > Number.MAX_SAFE_INTEGER) {
      throw new Unresolved(
        `'${spell(tokens)}' is ${value} on ${this.target.name}, which cannot be a length, width or alignment`,
      );
    }
    return Number(value);
  }

  memberScope(syntax: RecordSyntax | EnumSyntax, scope: Scope): MemberScope {
    return cached(this.memberScopes.in(scope), syntax, () => {
      if (syntax.kind === "enum") return MemberScope.of(scope, syntax);
      const bases = (withDependent: boolean): MemberScope[] =>
        basesOf(syntax, scope, this, withDependent).map(({ record }) => this.scopeOfDefinition(record));
      return MemberScope.of(scope, syntax, this.recordOf(syntax, scope), bases);
    });
  }

  membersOf(type: Type): MemberScope {
    const doubt = instanceIn(type)?.doubt;
    if (doubt) throw doubt;
    return this.scopeOfDefinition(withoutAliases(type));
  }

  definitionOf(record: RecordType): { readonly syntax: RecordSyntax; readonly scope: Scope } | undefined {
    return this.definitions.get(record);
  }

  private scopeOfDefinition(type: Type): MemberScope {
    const definition = type.kind === "record" ? this.definitions.get(type) : enumsByType.get(type);
    if (definition) return this.memberScope(definition.syntax, definition.scope);
    if (type.kind === "unknown") throw type.why;
    if (type.kind === "record") certain(type.body());
    throw new IllFormed(`a member is taken from a type that is no class`);
  }

  explain(problem: Problem, { unit }: Scope): Unresolved {
    return withMissingHeaders(problem, unit, this.target);
  }

  recordOf(syntax: RecordSyntax, scope: Scope, fullName?: string): RecordType {
    return cached(this.records.in(scope), syntax, () => {
      const name = syntax.tag ?? syntax.typedefName;
      const resolveBody = (): RecordBody => this.once(syntax, name?.text, scope, () => recordBody(syntax, scope, this));
      let body: RecordBody | undefined;
      const record: RecordType = {
        kind: "record",
        name: fullName ?? (name ? scope.prefix + name.text : ""),
        isUnion: syntax.keyword === "union",
        span: (syntax.tag ?? syntax.start).span,
        end: syntax.end.span,
        memberNames: () => [...(syntax.bases.length > 0 ? inheritedNames(record) : []), ...memberNamesOf(syntax)],
        body: () => {
          if (body) return body;
          const { value, assumed } = this.track(resolveBody);
          // A failure may only mean that the body was asked for from within itself, and the memo knows which.
          if (value instanceof Unresolved) return value;
          const all = mergeAssumptions(value.assumed, assumed);
          body = all === value.assumed ? value : { ...value, assumed: all };
          return body;
        },
      };
      this.definitions.set(record, { syntax, scope });
      return record;
    });
  }

  typedefOf(declared: DeclaredObject & Declared, scope: Scope): Type {
    const { attributes, start } = declared.declarator;
    const alias = (): Type => {
      const aliased = this.declaredType(declared.declarator, scope);
      const alignBits = requestedAlignBits(attributes, scope, this);
      return {
        kind: "alias",
        name: scope.prefix + declared.name,
        aliased,
        library: scope.assumed.find(({ library }) => library)?.library,
        alignBits,
        gccAlignBits: alignBits && gccTypedefAlignBits(declared, aliased, scope, this),
        hasGnuAttribute: hasGnuAttribute(attributes) && !start.span.file.builtIn,
      };
    };
    return orUnknown(attempt(() => this.once(declared, declared.name, scope, alias)));
  }

  enumOf(syntax: EnumSyntax, scope: Scope): Type {
    return this.once(syntax, syntax.tag?.text, scope, () => this.enumerationOf(syntax, scope).type());
  }

  once<Value>(key: object, name: string | undefined, scope: Scope, compute: () => Value): Value {
    return this.memo.once(key, name, scope, compute);
  }

  isUnderWay({ declared, scope }: Entity): boolean {
    return this.memo.isUnderWay(declared, scope);
  }

  private enumerationOf(syntax: EnumSyntax, scope: Scope): Enumeration {
    return cached(this.enumerations.in(scope), syntax, () => new Enumeration(syntax, scope, this));
  }
}
