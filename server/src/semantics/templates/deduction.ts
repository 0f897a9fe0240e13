import { argumentsOf, holderOf } from "../../expressions/names";
import { attempt, IllFormed, Unresolved } from "../../model/certainty";
import type { TemplateParameter, TypeSyntax } from "../../model/syntax";
import { spell, type Token } from "../../model/token";
import { integer, type Type, withoutAliases } from "../../model/types";
import type { Context } from "../context";
import { converted } from "../conversions";
import { canonical, qualifiersOf } from "../qualifiers";
import { BindingScope, type Scope } from "../scopes";
import { type Argument, doubtAbout, instanceIn, isSameType, type Template } from "./argument";
import { bind, itemsIn, unbound, valueTypeOf } from "./binding";

/** Arguments that stand for a whole pack while specialisations are ranked. Only a pack can take one. */
export const wholePacks = new WeakSet<Argument>();

/**
 * Finds what a pattern's parameters would have to be for it to fit some arguments. A `false` is sure. A `true` is only
 * a proposal, which the caller tries by putting the parameters back in.
 */
export class Deduction {
  private readonly found = new Map<string, Argument[]>();
  private readonly fromBounds = new Set<string>();
  private readonly scope: Scope;
  private expanding = false;

  constructor(
    private readonly parameters: readonly TemplateParameter[],
    private readonly outer: Scope,
    private readonly context: Context,
  ) {
    this.scope = unbound(parameters, outer);
  }

  list(tokens: readonly Token[], args: readonly Argument[]): boolean {
    return itemsIn(tokens, this.scope, this.context).every((item, index) => {
      const argument = args[index];
      if (item.at(-1)?.text !== "...")
        return argument !== undefined && !wholePacks.has(argument) && this.item(item, argument);
      const pattern = item.slice(0, -1);
      // A pack that an earlier list has given is only checked.
      if (pattern.some(({ text }) => this.parameterNamed(text)?.isPack && this.found.has(text))) return true;
      const wasExpanding = this.expanding;
      for (const { text } of args.length <= index ? pattern : [])
        if (this.parameterNamed(text)?.isPack) this.found.set(text, []);
      this.expanding = true;
      const fits = args.slice(index).every((each) => this.item(pattern, each));
      this.expanding = wasExpanding;
      return fits;
    });
  }

  type(syntax: TypeSyntax, type: Type, text: string): boolean {
    const wanted = syntax.qualifiers ?? 0;
    const bare = canonical(type, ~0);
    const isPlain = syntax.kind === "name" && syntax.name.qualifiers.length === 0 && !syntax.name.arguments;
    if (isPlain && !wanted) return this.propose(syntax.name.name, { kind: "type", type: canonical(type), text });
    const alias = syntax.kind === "name" && this.aliasIn(syntax);
    if (alias && !wanted) return this.throughAlias(alias, argumentsOf(syntax.name) ?? [], type, text);
    if (!this.shapesType(syntax)) return true;
    if (bare.kind === "unknown" && !bare.declaredName) throw bare.why;
    if ((qualifiersOf(type) & wanted) !== wanted) return false;
    if (isPlain) return this.propose(syntax.name.name, { kind: "type", type: canonical(type, wanted), text });
    switch (syntax.kind) {
      case "name":
        return this.instance(syntax, bare);
      case "pointer":
        return bare.kind === "pointer" && !bare.isReference && this.type(syntax.of, bare.pointee(), text);
      case "reference":
        return (
          bare.kind === "pointer" &&
          bare.isReference === true &&
          Boolean(bare.isRvalue) === Boolean(syntax.isRvalue) &&
          this.type(syntax.of, bare.pointee(), text)
        );
      case "array":
        return this.array(syntax, canonical(type), text);
      default:
        return bare.kind === syntax.kind;
    }
  }

  /** The scope in which each parameter means what was proposed for it. */
  bound(outer: Scope = this.outer): Scope {
    const scope = new BindingScope(outer);
    for (const parameter of this.parameters) {
      const args = this.found.get(parameter.name ?? "");
      if (!args) {
        throw new Unresolved(
          `cannot deduce ${parameter.name ? `'${parameter.name}'` : "an unnamed parameter"} for a specialisation`,
        );
      }
      bind(
        scope,
        parameter,
        args.map((argument) => this.fitted(argument, parameter, scope)),
      );
    }
    return scope;
  }

  private fitted(argument: Argument, parameter: TemplateParameter, scope: Scope): Argument {
    if (argument.kind !== parameter.kind)
      throw new Unresolved(`'${spell(parameter.type)}' constrains a specialisation`);
    const type = argument.kind === "value" ? valueTypeOf(parameter, scope, this.context) : undefined;
    if (argument.kind !== "value" || !type || argument.value instanceof Unresolved) return argument;
    if (!this.fromBounds.has(parameter.name ?? "") && !isSameType(type, argument.type)) {
      throw new Unresolved(`a specialisation gives '${parameter.name}' another type than its template does`);
    }
    return { ...argument, ...converted(argument, type, this.context) };
  }

  private item(tokens: readonly Token[], argument: Argument): boolean {
    if (tokens.length === 1) return this.propose(tokens[0]?.text ?? "", argument);
    if (argument.kind !== "type") return true;
    const syntax = this.scope.unit.readTypeName(tokens)?.type;
    if (syntax) return this.type(syntax, argument.type, argument.text);
    // `R(Args...)` is not read, but is sure to fit no number and no class.
    const isFunction = this.parameterNamed(tokens[0]?.text ?? "") !== undefined && tokens[1]?.text === "(";
    return !isFunction || !/^(integer|float|record|void)$/.test(withoutAliases(argument.type).kind);
  }

  /** Whether the syntax says anything of a type's shape. `typename X<T>::type` and `decltype(...)` do not. */
  private shapesType(syntax: TypeSyntax): boolean {
    if (syntax.kind !== "name") return "of" in syntax;
    const { name } = syntax;
    if (!argumentsOf(name)) return name.qualifiers.length === 0 && this.parameterNamed(name.name) !== undefined;
    if (holderOf(name)?.arguments?.some(Boolean) || this.parameterNamed(name.qualifiers[0] ?? "")) return false;
    return (
      this.parameterNamed(name.name) !== undefined ||
      this.templateOf(syntax)?.declarations[0].declared.entity.kind === "record"
    );
  }

  private aliasIn(syntax: TypeSyntax & { kind: "name" }): Template | undefined {
    const isPlain = argumentsOf(syntax.name) && !holderOf(syntax.name)?.arguments?.some(Boolean);
    const template = isPlain ? this.templateOf(syntax) : undefined;
    return template?.declarations[0].declared.entity.kind === "typedef" ? template : undefined;
  }

  /** Deduces the alias's own parameters, and from those the pattern's. One such as `void_t` gives nothing away. */
  private throughAlias(alias: Template, list: readonly Token[], type: Type, text: string): boolean {
    const { declared, scope } = alias.declarations[0];
    if (declared.entity.kind !== "typedef") return true;
    const inner = new Deduction(declared.parameters, scope, this.context);
    if (!inner.type(declared.entity.declarator.type, type, text)) return false;
    const lists = declared.parameters.map(({ name = "" }) => inner.found.get(name));
    return (
      lists.includes(undefined) ||
      this.list(
        list,
        lists.flatMap((each) => each ?? []),
      )
    );
  }

  private templateOf({ name }: TypeSyntax & { kind: "name" }): Template | undefined {
    return this.context.templates.named(this.context.lookup(name, "ordinary", this.scope));
  }

  private instance(syntax: TypeSyntax & { kind: "name" }, type: Type): boolean {
    const instance = instanceIn(type);
    if (!instance) return false;
    const { template, args } = instance;
    const { name } = syntax;
    if (name.qualifiers.length === 0 && this.parameterNamed(name.name)) {
      if (args.some((argument) => doubtAbout(argument))) throw instance.doubt;
      this.propose(name.name, { kind: "template", template, text: template.name });
      if (!this.takesSameKinds(name.name, args)) return false;
    } else if (this.templateOf(syntax) !== template) return false;
    return this.list(argumentsOf(name) ?? [], args);
  }

  /** `template <class...> class C` takes no template that has a value among its arguments. */
  private takesSameKinds(name: string, args: readonly Argument[]): boolean {
    const words = this.parameterNamed(name)?.type.filter(({ kind }) => kind === "word") ?? [];
    const takesOnlyTypes = words.every(({ text }) => /^(template|class|typename)$/.test(text));
    return !takesOnlyTypes || args.every(({ kind }) => kind === "type");
  }

  private array({ of, bound }: TypeSyntax & { kind: "array" }, type: Type, text: string): boolean {
    if (type.kind !== "array" || (type.count === undefined) !== (bound.length === 0)) return false;
    const name = spell(bound);
    if (type.count !== undefined && this.parameterNamed(name)) {
      if (!this.found.has(name)) this.fromBounds.add(name);
      const size = integer(this.context.target.sizeType, false);
      this.propose(name, { kind: "value", type: size, value: BigInt(type.count), text: String(type.count) });
    }
    return this.type(of, type.element, text);
  }

  private propose(name: string, argument: Argument): true {
    const parameter = this.parameterNamed(name);
    const earlier = this.found.get(name);
    if (parameter && !earlier) this.found.set(name, [argument]);
    else if (parameter?.isPack && this.expanding) earlier?.push(argument);
    return true;
  }

  private parameterNamed(name: string): TemplateParameter | undefined {
    return this.parameters.find((parameter) => parameter.name === name);
  }
}

/** The answer of a test that puts parameters back into a pattern. What is ill-formed then does not fit. */
export function fits(test: () => boolean): boolean {
  const answer = attempt(test);
  if (answer instanceof IllFormed) return false;
  if (answer instanceof Unresolved) throw answer;
  return answer;
}
