import type { Assumption, Unresolved } from "../model/certainty";
import { addTo, cached, flatMapped } from "../model/collections";
import type { Declaration, Problem } from "../model/syntax";
import type { Entry, FunctionBody, FunctionDefinition, LocalDeclaration, Unit } from "../model/unit";
import { type Declared, declaredAs } from "./declared";

/** A declared thing, with the scope in which the names that it uses are looked up. */
export interface Entity {
  readonly declared: Declared;
  readonly scope: Scope;
}

export interface Scope {
  readonly unit: Unit;
  /** Syntax has one meaning for each owner: the unit, or the arguments of a template. */
  readonly owner: object;
  readonly parent: Scope | undefined;
  /** What qualifies a name declared here, such as `geo::Shape::`. */
  readonly prefix: string;
  /** The file-scope declaration that holds this scope. Later ones are out of sight. */
  readonly entry: Entry | undefined;
  /** What that declaration rests on. */
  readonly assumed: readonly Assumption[];
  /** What an unqualified name finds at this level. */
  find(name: string): Entity[];
}

export function unknownEntity(name: string, problem: Problem, scope: Scope): Entity {
  return { declared: { kind: "unknown", name, problem, isType: false }, scope };
}

export function failedEntity(name: string, why: Unresolved, scope: Scope): Entity {
  return { declared: { kind: "failure", name, why }, scope };
}

export abstract class InnerScope implements Scope {
  readonly unit: Unit;
  readonly entry: Entry | undefined;
  readonly assumed: readonly Assumption[];
  owner: object;

  constructor(
    readonly parent: Scope,
    readonly prefix: string,
  ) {
    this.unit = parent.unit;
    this.entry = parent.entry;
    this.assumed = parent.assumed;
    this.owner = parent.owner;
  }

  abstract find(name: string): Entity[];
}

/** A template's parameters, or one block of a running `constexpr` function. */
export class BindingScope extends InnerScope {
  private readonly names = new Map<string, Declared>();

  constructor(parent: Scope) {
    super(parent, parent.prefix);
    this.owner = this;
  }

  declare(declared: Declared): this {
    this.names.set(declared.name, declared);
    return this;
  }

  find(name: string): Entity[] {
    const declared = this.names.get(name);
    return declared ? [{ declared, scope: this }] : [];
  }
}

/** A class's scope, entered again from a later place, as by `struct Outer::Inner {...}`. */
export class ReenteredScope extends InnerScope {
  constructor(
    parent: Scope,
    private readonly original: Scope,
  ) {
    super(parent, original.prefix);
    this.owner = original.owner;
  }

  find(name: string): Entity[] {
    return this.original.find(name);
  }
}

const localIndexes = new WeakMap<FunctionBody, ReadonlyMap<string, readonly LocalDeclaration[]>>();

function localsNamed(name: string, body: FunctionBody): readonly LocalDeclaration[] {
  const index = cached(localIndexes, body, () => {
    const byName = new Map<string, LocalDeclaration[]>();
    for (const local of body.locals) for (const each of local.chunk.names) addTo(byName, each, local);
    return byName;
  });
  return index.get(name) ?? [];
}

/** It may list too many. */
function parametersNamed(name: string, { parameters }: FunctionDefinition): readonly Declaration[] {
  const isOther = (parameter: Declaration): boolean =>
    parameter.kind === "declarators" &&
    (parameter.base.kind === "scalar" || parameter.base.kind === "name") &&
    parameter.declarators[0]?.name?.text !== name;
  return parameters.filter((parameter) => !isOther(parameter));
}

/** A function's parameters and locals, as they are seen from one token of its body. */
export class LocalScope extends InnerScope {
  constructor(
    parent: Scope,
    private readonly body: FunctionBody,
    private readonly position: number,
  ) {
    super(parent, "");
  }

  find(name: string): Entity[] {
    const { body, position } = this;
    const entities = (declaration: Declaration, at: number): Entity[] =>
      declaredAs(name, declaration, this.unit.language === "cpp").map((declared) => ({
        declared,
        scope: new LocalScope(this.parent, body, at),
      }));
    const visible = localsNamed(name, body).filter(({ from, to }) => from <= position && position <= to);
    const innermostFirst = visible
      .reverse()
      .map(({ chunk, from, to }) => ({ to, found: entities(chunk.declaration, from) }));
    const block = innermostFirst.find(({ found }) => found.length > 0)?.to;
    if (block !== undefined) return flatMapped(innermostFirst, ({ to, found }) => (to === block ? found : []));
    return flatMapped(parametersNamed(name, body.definition), (parameter) => entities(parameter, -1));
  }
}
