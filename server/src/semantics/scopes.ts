import type { Assumption, Unresolved } from "../model/certainty";
import { addTo, cached, flatMapped, groupBy } from "../model/collections";
import type { Problem } from "../model/syntax";
import type { Entry, FunctionBody, LocalDeclaration, Unit } from "../model/unit";
import { type Declared, declaredAs, declaredBy } from "./declared";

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

/** What a function declares, by name. */
interface LocalIndex {
  readonly locals: Map<string, LocalDeclaration[]>;
  readonly parameters: Map<string, Declared[]>;
}

const localIndexes = new WeakMap<FunctionBody, LocalIndex>();

function indexOf(body: FunctionBody, cpp: boolean): LocalIndex {
  return cached(localIndexes, body, () => {
    const locals = new Map<string, LocalDeclaration[]>();
    for (const local of body.locals) for (const name of local.chunk.names) addTo(locals, name, local);
    const declared = flatMapped(body.definition.parameters, (parameter) => declaredBy(parameter, cpp));
    return { locals, parameters: groupBy(declared, ({ name }) => name) };
  });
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
    const cpp = this.unit.language === "cpp";
    const index = indexOf(body, cpp);
    const [locals, parameters] = [index.locals.get(name), index.parameters.get(name)];
    if (!locals && !parameters) return [];
    const entities = (all: readonly Declared[], at: number): Entity[] =>
      all.map((declared) => ({ declared, scope: new LocalScope(this.parent, body, at) }));
    const innermostFirst = (locals ?? [])
      .filter(({ from, to }) => from <= position && position <= to)
      .reverse()
      .map(({ chunk, from, to }) => ({ to, found: entities(declaredAs(name, chunk.declaration, cpp), from) }));
    const block = innermostFirst.find(({ found }) => found.length > 0)?.to;
    if (block !== undefined) return flatMapped(innermostFirst, ({ to, found }) => (to === block ? found : []));
    return entities(parameters ?? [], -1);
  }
}
