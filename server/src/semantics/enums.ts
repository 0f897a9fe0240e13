import { wrap } from "../expressions/arithmetic";
import { attempt, certain, Unresolved } from "../model/certainty";
import type { EnumSyntax } from "../model/syntax";
import { type IntegerName, type IntegerType, integer, type Type, withoutAliases } from "../model/types";
import type { Context, Operand } from "./context";
import { formatOf, INT } from "./conversions";
import { hasAttribute, requestedAlignBits } from "./layout-attributes";
import type { Scope } from "./scopes";

/** One enum's values and the integer type that holds them. */
export class Enumeration {
  private readonly values: (bigint | Unresolved)[] = [];
  private busy = false;

  constructor(
    private readonly syntax: EnumSyntax,
    private readonly scope: Scope,
    private readonly context: Context,
  ) {}

  type(): Type {
    const { syntax, scope, context } = this;
    if (syntax.problem) throw context.explain(syntax.problem, scope);
    if (requestedAlignBits(syntax.attributes, scope, context) || hasAttribute(syntax.attributes, "mode")) {
      throw new Unresolved("compilers disagree on an alignment or a mode that is given to an enum");
    }
    const type = withoutAliases(this.fixedType() ?? this.typeThatFits());
    return type.kind === "integer" ? { ...type, isEnum: true } : type;
  }

  enumerator(index: number): Operand {
    const value = certain(this.valueAt(index));
    const type =
      this.fixedType() ?? (this.fits(value, INT) ? INT : this.busy ? this.narrowest([value], false) : this.type());
    return { type, value };
  }

  /** Works through the list in order, since each value may build on earlier ones. */
  private valueAt(wanted: number): bigint | Unresolved {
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

  private nextValue(): bigint {
    const { syntax, scope, context } = this;
    const written = syntax.enumerators[this.values.length]?.value;
    const inner = syntax.scoped ? context.memberScope(syntax, scope) : scope;
    const value = written ? certain(context.evaluate(written, inner).value) : certain(this.values.at(-1) ?? -1n) + 1n;
    if (typeof value !== "bigint") throw new Unresolved("an enumerator's value is not an integer");
    const fixed = this.fixedType();
    const bare = fixed && withoutAliases(fixed);
    return bare?.kind === "integer" ? this.wrapped(value, bare) : value;
  }

  private fixedType(): Type | undefined {
    const { syntax, scope, context } = this;
    if (syntax.base) return context.typeOf(syntax.base, scope);
    // Under Microsoft's rules an enum is an int, whatever its values and attributes.
    return syntax.scoped || context.target.family === "microsoft" ? INT : undefined;
  }

  private typeThatFits(): IntegerType {
    const values = this.syntax.enumerators.map((_, index) => certain(this.valueAt(index)));
    return this.narrowest(values, hasAttribute(this.syntax.attributes, "packed"));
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
