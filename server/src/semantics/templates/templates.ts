import { attempt, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import { spell, type Token } from "../../model/token";
import type { RecordType, Type } from "../../model/types";
import type { Context, Operand } from "../context";
import { type Declared, setsLayout } from "../declared";
import type { Entity, Scope } from "../scopes";
import { variableOperand } from "../variables";
import {
  doubtAbout,
  type Instance,
  instanceIn,
  instancesByRecord,
  keyOf,
  spellArgument,
  type Template,
} from "./argument";
import { argumentsFor } from "./binding";
import { type Choice, choose } from "./variants";

/** `Pair<T, T>` within itself doubles a name's length at each level. */
const LONGEST_NAME = 400;

/** Instantiates class, alias and variable templates, each once for its arguments. */
export class Templates {
  private readonly known = new WeakMap<object, Map<Declared, Template>>();
  private readonly mentions = new WeakMap<Scope, Map<string, object>>();

  constructor(private readonly context: Context) {}

  /** The template that a lookup found, if it found one. */
  named(found: readonly Entity[]): Template | undefined {
    const [first] = found;
    if (first?.declared.kind === "binding") {
      const { argument, isOwnName } = first.declared;
      if (argument?.kind === "template") return argument.template;
      return isOwnName && argument?.kind === "type" ? instanceIn(argument.type)?.template : undefined;
    }
    if (first?.declared.kind !== "template") return undefined;
    const { declared, scope } = first;
    const others = found
      .slice(1)
      .flatMap((each) =>
        each.declared.kind === "template" && each.scope.prefix === scope.prefix
          ? [{ declared: each.declared, scope: each.scope }]
          : [],
      );
    return cached(
      cached(this.known, scope.owner, () => new Map()),
      declared,
      () => ({
        word: declared.name,
        name: scope.prefix + declared.name,
        declarations: [{ declared, scope }, ...others],
        instances: new Map(),
      }),
    );
  }

  typeOf(template: Template, list: readonly Token[], scope: Scope): Type {
    const { context } = this;
    const instance = this.instanceOf(template, list, scope);
    const { entity } = template.declarations[0].declared;
    if (entity.kind === "variable") throw new Unresolved(`'${template.name}' is a variable, not a type`);
    if (entity.kind === "record") return this.once(instance, () => this.classOf(instance));
    // An alias can drop an argument, as `void_t` does, so a doubt about one must not be lost.
    if (instance.doubt) throw instance.doubt;
    return this.once(instance, () => {
      const bound = this.choiceFor(instance).scope;
      const type = context.typedefOf({ ...entity, name: template.word }, bound);
      if (type.kind === "alias" && type.alignBits)
        throw new Unresolved(
          `the alias template '${template.name}' has an alignment, which gcc obeys and clang ignores`,
        );
      return type.kind === "alias" ? { ...type, name: instance.name } : type;
    });
  }

  operandOf(template: Template, list: readonly Token[], scope: Scope): Operand {
    const instance = this.instanceOf(template, list, scope);
    if (instance.doubt) throw instance.doubt;
    const notAValue = (): Unresolved => new Unresolved(`'${instance.name}' is a type, not a value`);
    // An instance keeps one result, which for a class or an alias must be its type.
    if (template.declarations[0].declared.entity.kind !== "variable") throw notAValue();
    return this.once(instance, () => {
      const { entity, scope: bound } = this.choiceFor(instance);
      if (entity.kind !== "variable") throw notAValue();
      return variableOperand(entity, bound, this.context);
    });
  }

  private instanceOf(template: Template, list: readonly Token[], scope: Scope): Instance {
    // Parsing asks what a name is before evaluation does, which would double the work at each level of nesting.
    const mentions = cached(this.mentions, scope, () => new Map());
    const key = cached(mentions, `${keyOf({ kind: "template", template, text: "" })} ${spell(list)}`, () => ({}));
    const args = this.context.once(key, template.name, scope, () => argumentsFor(template, list, scope, this.context));
    return cached(template.instances, args.map(keyOf).join(", "), () => {
      if (template.instances.size >= LIMITS.instances) {
        throw new Unresolved(`'${template.name}' has more than ${LIMITS.instances} instances`);
      }
      const spelled = args.map(spellArgument).join(", ");
      const name = `${template.name}<${spelled.length > LONGEST_NAME ? `${spelled.slice(0, LONGEST_NAME)}...` : spelled}>`;
      return { template, args, name, doubt: args.map(doubtAbout).find(Boolean) };
    });
  }

  private once<Value>(instance: Instance, compute: () => Value): Value {
    return this.context.once(instance, instance.name, instance.template.declarations[0].scope, compute);
  }

  private choiceFor({ template, args, name }: Instance): Choice {
    return choose(template, args, name, this.context);
  }

  /** An instance is a class even where its definition is missing, so that it can still be an argument of another. */
  private classOf(instance: Instance): RecordType {
    const { name, template } = instance;
    const made = attempt(() => {
      const { entity, scope } = this.choiceFor(instance);
      const syntax = entity.kind === "record" ? entity.syntax : undefined;
      const setsLayoutEarly = template.declarations.some(
        ({ declared }) => declared.entity.kind === "record" && declared.entity.hasLayoutAttribute,
      );
      if (syntax && setsLayoutEarly && !setsLayout(syntax.attributes))
        throw new Unresolved(
          `'${template.name}' has an attribute away from its definition, which gcc ignores and clang may obey`,
        );
      if (syntax) return this.context.recordOf(syntax, scope, name);
      const isBuiltIn = template.declarations[0].declared.start.span.file.builtIn;
      const reason = isBuiltIn
        ? "is laid out differently by different libraries or builds"
        : "is declared and not defined";
      throw new Unresolved(`'${name}' ${reason}`);
    });
    const { span } = template.declarations[0].declared.start;
    const record: RecordType =
      made instanceof Unresolved
        ? { kind: "record", name, isUnion: false, span, end: span, memberNames: () => [], body: () => made }
        : made;
    instancesByRecord.set(record, instance);
    return record;
  }
}
