import { type Assumption, NO_ASSUMPTIONS } from "../model/certainty";
import { groupBy } from "../model/collections";
import type { Declaration, Problem } from "../model/syntax";
import { type Entry, type FunctionBody, INDEX_KEYS, type Unit } from "../model/unit";
import { type Declared, declaredAs, isTag } from "./declared";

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
    const path = [...this.path, ...inNamespace];
    const own = this.declaredIn(path, name);
    if (this.unit.language !== "cpp" || own.isVisible) return own.entities;
    const paths = [
      ...this.usedNamespaces(this.path).map((used) => [...used, ...inNamespace]),
      ...(inNamespace.length > 0 ? this.usedNamespaces(path) : []),
    ];
    const used = paths
      .map((each) => this.declaredIn(each, name))
      .flatMap(({ entities, isVisible }) => (isVisible ? entities : []));
    // A name that a namespace declares further down does not hide an outer one yet.
    if (used.length === 0) return path.length === 0 ? own.entities : [];
    const outer = this.path.map((_, depth) => this.declaredIn([...this.path.slice(0, depth), ...inNamespace], name));
    if (!outer.some(({ isVisible }) => isVisible)) return used;
    return [unknownEntity(name, { reason: `'${name}' is both in an outer namespace and in one that is used` }, this)];
  }

  private declaredIn(path: readonly string[], name: string): { entities: Entity[]; isVisible: boolean } {
    const { unit } = this;
    const cpp = unit.language === "cpp";
    const entities: Entity[] = [];
    let isVisible = false;
    for (const entry of unit.entriesNamed(name)) {
      if (!sameNames(entry.item.namespace, path)) continue;
      for (const declared of declaredAs(name, entry.item.declaration, cpp)) {
        entities.push({ declared, scope: NamespaceScope.of(unit, entry) });
        isVisible ||= !cpp || this.comesBefore(entry);
      }
    }
    return { entities, isVisible };
  }

  /** Each `using namespace` in a namespace, as every path that it may stand for. */
  private usedNamespaces(path: readonly string[]): string[][] {
    return this.unit.entriesNamed(INDEX_KEYS.usingDirective).flatMap((entry) => {
      const { declaration, namespace } = entry.item;
      if (declaration.kind !== "using-namespace" || !sameNames(namespace, path) || !this.comesBefore(entry)) return [];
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

interface ClassMembers {
  readonly byName: ReadonlyMap<string, readonly { readonly declared: Declared; readonly index: number }[]>;
  /** Why the class may have more, such as a base that we do not read. */
  readonly problem: Problem | undefined;
}

const NEVER_INHERITED = /^(u?int\w+_t|size_t|cl_\w+|std)$/;

/** The members of a C++ class, or the enumerators of an enum, as they are seen from one member or from outside. */
export class MemberScope extends InnerScope {
  private constructor(
    parent: Scope,
    prefix: string,
    private readonly members: ClassMembers,
    private readonly from: number,
  ) {
    super(parent, prefix);
  }

  static of(
    parent: Scope,
    name: string,
    members: readonly (readonly Declared[])[],
    problem: Problem | undefined,
  ): MemberScope {
    const indexed = members.flatMap((all, index) => all.map((declared) => ({ declared, index })));
    const byName = groupBy(indexed, ({ declared }) => declared.name);
    return new MemberScope(parent, name ? `${name}::` : parent.prefix, { byName, problem }, members.length);
  }

  seenFrom(index: number): MemberScope {
    return new MemberScope(this.parent, this.prefix, this.members, index);
  }

  protected named(name: string): Entity[] {
    const { byName, problem } = this.members;
    const all = byName.get(name) ?? [];
    // In `Mode Mode;` the member does not hide its own type.
    const isVisible = ({ declared, index }: (typeof all)[number]): boolean =>
      index < this.from || (index === this.from && (declared.kind !== "variable" || declared.declaration.isStatic));
    const found = all.filter((each) => isVisible(each) || (isTag(each.declared) && all.some(isVisible)));
    if (found.length === 0 && problem && !NEVER_INHERITED.test(name)) return [unknownEntity(name, problem, this)];
    return found.map(({ declared, index }) => ({ declared, scope: this.seenFrom(index) }));
  }
}

function unknownEntity(name: string, problem: Problem, scope: Scope): Entity {
  return { declared: { kind: "unknown", name, problem, isType: false }, scope };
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
      declaredAs(name, declaration, this.unit.language === "cpp").map((declared) => ({
        declared,
        scope: new LocalScope(this.parent, body, at),
      }));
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
