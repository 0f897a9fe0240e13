import { type Assumption, NO_ASSUMPTIONS } from "../model/certainty";
import { groupBy } from "../model/collections";
import type { Declaration } from "../model/syntax";
import { type Entry, type FunctionBody, INDEX_KEYS, type Unit } from "../model/unit";
import { type Declared, declaredBy } from "./declared";

/** A declared thing, with the scope in which the names that it uses are looked up. */
export interface Entity {
  readonly declared: Declared;
  readonly scope: Scope;
}

export interface Scope {
  readonly unit: Unit;
  readonly parent: Scope | undefined;
  /** What qualifies a name declared here, such as `geo::Shape::`. */
  readonly prefix: string;
  /** What the file-scope declaration that holds this scope rests on. */
  readonly assumed: readonly Assumption[];
  /** What is declared under a name here, or in a namespace inside this one. */
  find(name: string, inNamespace?: readonly string[]): Entity[];
}

const sameNames = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((name, index) => name === b[index]);

/** A namespace, or the whole file, as it is seen from one declaration. */
export class NamespaceScope implements Scope {
  constructor(
    readonly unit: Unit,
    private readonly path: readonly string[],
    private readonly from: Entry | undefined,
  ) {}

  static of(unit: Unit, entry: Entry): Scope {
    return new NamespaceScope(unit.canonicalFor(entry), entry.item.namespace, entry);
  }

  get parent(): Scope | undefined {
    return this.path.length > 0 ? new NamespaceScope(this.unit, this.path.slice(0, -1), this.from) : undefined;
  }

  get prefix(): string {
    return this.path.map((name) => `${name}::`).join("");
  }

  get assumed(): readonly Assumption[] {
    return this.from?.assumed ?? NO_ASSUMPTIONS;
  }

  find(name: string, inNamespace: readonly string[] = []): Entity[] {
    const own = this.declaredIn([...this.path, ...inNamespace], name);
    if (own.length > 0 || this.unit.language !== "cpp") return own;
    return this.usedNamespaces().flatMap((path) => this.declaredIn([...path, ...inNamespace], name));
  }

  private declaredIn(path: readonly string[], name: string): Entity[] {
    const { unit } = this;
    const entities: Entity[] = [];
    let visible = false;
    for (const entry of unit.entriesNamed(name)) {
      if (!sameNames(entry.item.namespace, path)) continue;
      for (const declared of declaredBy(entry.item.declaration, unit.language === "cpp")) {
        if (declared.name !== name) continue;
        entities.push({ declared, scope: NamespaceScope.of(unit, entry) });
        visible ||= path.length === 0 || this.comesBefore(entry);
      }
    }
    // A name that a namespace declares further down does not hide an outer one yet.
    return visible ? entities : [];
  }

  /** Each `using namespace` here, as every path that it may stand for. */
  private usedNamespaces(): string[][] {
    return this.unit.entriesNamed(INDEX_KEYS.usingDirective).flatMap((entry) => {
      const { declaration, namespace } = entry.item;
      if (declaration.kind !== "using-namespace" || !sameNames(namespace, this.path) || !this.comesBefore(entry))
        return [];
      const used = [...declaration.name.qualifiers, declaration.name.name];
      return [...namespace.map((_, depth) => [...namespace.slice(0, depth + 1), ...used]), used];
    });
  }

  private comesBefore(entry: Entry): boolean {
    return !this.from || this.unit.positionOf(entry) <= this.unit.positionOf(this.from);
  }
}

abstract class InnerScope implements Scope {
  readonly unit: Unit;
  readonly assumed: readonly Assumption[];

  constructor(
    readonly parent: Scope,
    readonly prefix: string,
  ) {
    this.unit = parent.unit;
    this.assumed = parent.assumed;
  }

  find(name: string, inNamespace: readonly string[] = []): Entity[] {
    return inNamespace.length > 0 ? [] : this.named(name);
  }

  protected abstract named(name: string): Entity[];
}

/** The members of a C++ class, or the enumerators of an enum. */
export class MemberScope extends InnerScope {
  private readonly members: Map<string, Declared[]>;

  constructor(parent: Scope, name: string, members: readonly Declared[]) {
    super(parent, name ? `${name}::` : parent.prefix);
    this.members = groupBy(members, (member) => member.name);
  }

  protected named(name: string): Entity[] {
    return (this.members.get(name) ?? []).map((declared) => ({ declared, scope: this }));
  }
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

  static at(unit: Unit, body: FunctionBody, position: number): Scope {
    return new LocalScope(NamespaceScope.of(unit, body.definition.entry), body, position);
  }

  protected named(name: string): Entity[] {
    const { body, position } = this;
    const entities = (declaration: Declaration, at: number): Entity[] =>
      declaredBy(declaration, this.unit.language === "cpp")
        .filter((declared) => declared.name === name)
        .map((declared) => ({ declared, scope: new LocalScope(this.parent, body, at) }));
    const visible = body.locals.filter(
      ({ from, to, chunk }) => from <= position && position <= to && chunk.names.includes(name),
    );
    const innermostFirst = visible
      .reverse()
      .map(({ chunk, from, to }) => ({ to, found: entities(chunk.declaration, from) }));
    const block = innermostFirst.find(({ found }) => found.length > 0)?.to;
    if (block !== undefined) return innermostFirst.flatMap(({ to, found }) => (to === block ? found : []));
    return body.definition.parameters.flatMap((parameter) => entities(parameter, -1));
  }
}
