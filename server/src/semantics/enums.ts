import { wrap } from "../expressions/arithmetic";
import { attempt, certain, ifCertain, Unresolved } from "../model/certainty";
import type { EnumSyntax } from "../model/syntax";
import { type IntegerName, type IntegerType, integer, type Type, withoutAliases } from "../model/types";
import { mayBeGcc } from "../targets/compilers";
import type { Context, Operand } from "./context";
import { formatOf, INT } from "./conversions";
import { hasAttribute, hasGnuAttribute, requestedAlignBits } from "./layout-attributes";
import type { Scope } from "./scopes";

interface Enumerator {
  readonly type: IntegerType;
  readonly value: bigint;
}

export const enumsByType = new WeakMap<Type, { syntax: EnumSyntax; scope: Scope; underlying: Type }>();

/** One enum's values and the integer type that holds them. */
export class Enumeration {
  private readonly values: (Enumerator | Unresolved)[] = [];
  private fitting: Type | undefined;
  private busy = false;

  constructor(
    private readonly syntax: EnumSyntax,
    private readonly scope: Scope,
    private readonly context: Context,
  ) {}

  type(): Type {
    const { syntax, scope, context } = this;
    if (syntax.problem) throw context.explain(syntax.problem, scope);
    if (hasAttribute(syntax.attributes, "mode")) throw new Unresolved("structlens does not model a mode on an enum");
    if (!this.fitting) {
      const fixed = this.fixedType();
      const underlying = withoutAliases(fixed ?? this.typeThatFits());
      const type = fixed ? underlying : this.forArithmetic(underlying);
      const ownName = scope.prefix + (syntax.tag?.text ?? `{${syntax.enumerators[0]?.name.text}}`);
      const alignBits = requestedAlignBits(syntax.attributes, scope, context);
      const aligned = alignBits && this.alignedTo(alignBits, type);
      this.fitting = type.kind === "integer" ? { ...type, isEnum: true, ownName, ...aligned } : type;
      enumsByType.set(this.fitting, { syntax, scope, underlying });
    }
    return this.fitting;
  }

  /** gcc lets the attribute raise an enum's alignment in C++, and ignores it in C. */
  private alignedTo(alignBits: number, plain: Type): Partial<IntegerType> {
    if (hasAttribute(this.syntax.attributes, "packed") && mayBeGcc(this.context.target))
      throw new Unresolved("an enum is both packed and aligned, of which gcc obeys one and clang both");
    const plainBits = this.context.measurer.extentOf(plain).alignBits;
    const gccAlignBits = this.scope.unit.language === "cpp" ? Math.max(alignBits, plainBits) : plainBits;
    return { alignBits, gccAlignBits, hasGnuAttribute: hasGnuAttribute(this.syntax.attributes) };
  }

  /** Until the closing brace, an enumerator has its initialiser's type. */
  enumerator(index: number): Operand {
    const { value, type: written } = certain(this.operandAt(index));
    const cpp = this.scope.unit.language === "cpp";
    const isInt = this.fits(value, INT);
    const whole = (): Type =>
      this.busy ? written : (ifCertain(() => this.type()) ?? (this.fits(value, INT) ? INT : this.type()));
    return { type: cpp ? whole() : (this.fixedType() ?? (isInt ? INT : whole())), value };
  }

  /** Works through the list in order, since each value may build on earlier ones. */
  private operandAt(wanted: number): Enumerator | Unresolved {
    if (wanted >= this.values.length && !this.busy) {
      this.busy = true;
      while (this.values.length <= wanted) this.values.push(attempt(() => this.nextValue()));
      this.busy = false;
    }
    return (
      this.values[wanted] ??
      new Unresolved(`'${this.syntax.enumerators[wanted]?.name.text}' is used before it has a value`)
    );
  }

  private nextValue(): Enumerator {
    const { syntax, scope, context } = this;
    const written = syntax.enumerators[this.values.length]?.value;
    const inner = syntax.scoped ? context.memberScope(syntax, scope) : scope;
    const previous = written ? undefined : certain(this.values.at(-1) ?? { type: INT, value: -1n });
    const operand = previous
      ? { type: previous.type, value: previous.value + 1n }
      : context.evaluate(written ?? [], inner);
    const value = certain(operand.value);
    const type = withoutAliases(this.fixedType() ?? operand.type);
    if (typeof value !== "bigint" || type.kind !== "integer")
      throw new Unresolved("an enumerator's value is not an integer");
    if (this.fixedType()) return { type, value: this.wrapped(value, type) };
    return { type: this.fits(value, type) ? type : this.narrowest([value], false), value };
  }

  private fixedType(): Type | undefined {
    const { syntax, scope, context } = this;
    if (syntax.base) return context.typeOf(syntax.base, scope);
    // Under Microsoft's rules an enum is an int, whatever its values and attributes.
    return syntax.scoped || context.target.family === "microsoft" ? INT : undefined;
  }

  private get allValues(): bigint[] {
    return this.syntax.enumerators.map((_, index) => certain(this.operandAt(index)).value);
  }

  private typeThatFits(): IntegerType {
    const isPacked = hasAttribute(this.syntax.attributes, "packed") || this.context.target.options?.shortEnums === true;
    return this.narrowest(this.allValues, isPacked);
  }

  /** C++ computes with an enum as an int where it can, while C uses the unsigned type that holds it. */
  private forArithmetic(type: Type): Type {
    const isInt = type.kind === "integer" && type.name === "int" && this.scope.unit.language === "cpp";
    return isInt && this.allValues.every((value) => this.fits(value, INT)) ? INT : type;
  }

  private narrowest(values: readonly bigint[], packed: boolean): IntegerType {
    const signed = values.some((value) => value < 0n);
    const names: IntegerName[] = packed ? ["char", "short", "int", "long", "long long"] : ["int", "long", "long long"];
    const type = names
      .map((name) => integer(name, signed))
      .find((type) => values.every((value) => this.fits(value, type)));
    if (!type) throw new Unresolved("no integer type holds all the values of an enum");
    return type;
  }

  private fits(value: bigint, type: IntegerType): boolean {
    return this.wrapped(value, type) === value;
  }

  private wrapped(value: bigint, type: IntegerType): bigint {
    return wrap(value, formatOf(type, this.context));
  }
}
