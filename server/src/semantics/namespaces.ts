import { holderOf } from "../expressions/names";
import { type Assumption, NO_ASSUMPTIONS } from "../model/certainty";
import { cached, flatMapped, groupBy } from "../model/collections";
import type { QualifiedName } from "../model/syntax";
import { type Entry, INDEX_KEYS, type Unit } from "../model/unit";
import { declaredAs } from "./declared";
import { type Entity, ReenteredScope, type Scope } from "./scopes";

/** A namespace is known by its path, such as `a::b::`. An inline or unnamed one shares the path of the one around it. */
class Namespaces {
  /** Keyed by the enclosing path and the name. */
  readonly opened = new Map<string, { path: string; entry: Entry }>();
  /** Those names alone. */
  readonly names = new Set<string>();
  readonly targets = new Map<Entry, string | null>();
  /** The `using namespace` lines, by the path that they stand in. */
  readonly directives: ReadonlyMap<string, readonly Entry[]>;
  private readonly paths = new Map<readonly string[], string>();

  constructor(unit: Unit) {
    const headings = unit.entriesNamed(INDEX_KEYS.namespace);
    for (const entry of headings.toSorted((a, b) => unit.positionOf(a) - unit.positionOf(b))) {
      const { declaration, namespace } = entry.item;
      let outer = this.pathOf(namespace);
      for (const { name, isInline } of declaration.kind === "namespace" ? declaration.names : []) {
        this.names.add(name);
        const path = isInline ? outer : `${outer}${name}::`;
        outer = cached(this.opened, outer + name, () => ({ path, entry })).path;
      }
    }
    this.directives = groupBy(unit.entriesNamed(INDEX_KEYS.usingDirective), ({ item }) => this.pathOf(item.namespace));
  }

  pathOf(written: readonly string[]): string {
    return cached(this.paths, written, () =>
      written.reduce((outer, name) => this.opened.get(outer + name)?.path ?? `${outer}${name}::`, ""),
    );
  }
}

const tables = new WeakMap<Unit, Namespaces>();

function namespacesOf(unit: Unit): Namespaces {
  return cached(tables, unit, () => new Namespaces(unit));
}

function pathOf(unit: Unit, { item: { namespace } }: Entry): string {
  return namespace.length === 0 ? "" : namespacesOf(unit).pathOf(namespace);
}

function outerPath(path: string): string {
  const end = path.lastIndexOf("::", path.length - 3);
  return end < 0 ? "" : path.slice(0, end + 2);
}

/** A namespace that `using namespace` names, and the one among whose names an unqualified lookup meets its own. */
interface Nominated {
  readonly path: string;
  readonly level: string;
}

/** A namespace, or the whole file, as it is seen from one declaration. */
export class NamespaceScope implements Scope {
  private nominatedList: readonly Nominated[] | undefined;

  constructor(
    readonly unit: Unit,
    readonly prefix: string,
    readonly entry: Entry | undefined,
    /** The namespace in which the lookup started, if that is further in. */
    private readonly innermost?: NamespaceScope,
    /** What the `using namespace` lines of a function's body name. */
    private readonly usedLocally: readonly QualifiedName[] = [],
  ) {}

  static of(unit: Unit, entry: Entry): NamespaceScope {
    return new NamespaceScope(unit.canonicalFor(entry), pathOf(unit, entry), entry);
  }

  get owner(): object {
    return this.unit;
  }

  get parent(): NamespaceScope | undefined {
    const { unit, prefix, entry, innermost = this } = this;
    return prefix === "" ? undefined : new NamespaceScope(unit, outerPath(prefix), entry, innermost);
  }

  get assumed(): readonly Assumption[] {
    return this.entry?.assumed ?? NO_ASSUMPTIONS;
  }

  find(name: string): Entity[] {
    const { unit } = this;
    if (unit.language !== "cpp") return this.declaredIn(this.prefix, name).entities;
    if (unit.entriesNamed(name).length === 0 && !namespacesOf(unit).names.has(name)) return [];
    const own = this.declaredIn(this.prefix, name);
    const nominated = (this.innermost ?? this).nominated.filter(({ level }) => level === this.prefix);
    const found = flatMapped([own, ...nominated.map(({ path }) => this.declaredIn(path, name))], ifVisible);
    // A name that a namespace declares further down does not hide an outer one yet.
    return found.length === 0 && this.prefix === "" ? own.entities : found;
  }

  /** What `namespace::name` finds. */
  member(name: string): Entity[] {
    const found: Entity[] = [];
    const paths = new Set([this.prefix]);
    for (const path of paths) {
      const own = ifVisible(this.declaredIn(path, name));
      found.push(...own);
      if (own.length === 0) for (const used of this.usedIn(path)) paths.add(used);
    }
    return found;
  }

  /** What a built-in library has under `namespace::name`. */
  libraryMember(name: string): Entity[] {
    return this.inLibrary([this.prefix, ...this.usedIn(this.prefix)], name);
  }

  /** What a built-in library has under an unqualified name. It counts only where the unit declares none. */
  findInLibrary(name: string): Entity[] {
    const used = this.unit.language === "cpp" ? this.nominated.map(({ path }) => path) : [];
    const around = [this.prefix];
    for (let path = this.prefix; path !== ""; around.push(path)) path = outerPath(path);
    return this.inLibrary([...around, ...used], name);
  }

  private inLibrary(paths: readonly string[], name: string): Entity[] {
    const { unit } = this;
    for (const path of paths) {
      const entities = unit.libraryEntries(path, name).flatMap((entry) =>
        declaredAs(name, entry.item.declaration, unit.language === "cpp").map((declared) => ({
          declared,
          scope: new LibraryScope(unit, path, entry.assumed),
        })),
      );
      if (entities.length > 0) return entities;
    }
    return [];
  }

  private get nominated(): readonly Nominated[] {
    if (!this.nominatedList) {
      const plain = new NamespaceScope(this.unit, this.prefix, this.entry);
      const paths = new Set(this.usedLocally.flatMap((name) => plain.pathNamed(name) ?? []));
      const list: Nominated[] = [];
      for (let from = this.prefix; ; from = outerPath(from)) {
        for (const path of this.usedIn(from)) paths.add(path);
        // A namespace that is used brings those that it uses.
        for (const path of paths) for (const used of this.usedIn(path)) paths.add(used);
        for (const path of [...paths].slice(list.length)) {
          let level = from;
          while (!path.startsWith(level)) level = outerPath(level);
          list.push({ path, level });
        }
        if (from === "") break;
      }
      this.nominatedList = list.filter(({ path, level }) => path !== level);
    }
    return this.nominatedList;
  }

  private usedIn(path: string): string[] {
    const { unit } = this;
    return flatMapped(namespacesOf(unit).directives.get(path) ?? [], (entry) => {
      const { declaration } = entry.item;
      if (declaration.kind !== "using-namespace") return [];
      if (entry === this.entry || !this.sees(entry)) return [];
      const resolve = (): string | null => NamespaceScope.of(unit, entry).pathNamed(declaration.name) ?? null;
      const used = cached(namespacesOf(unit).targets, entry, resolve);
      return used === null ? [] : [used];
    });
  }

  private pathNamed(name: QualifiedName): string | undefined {
    const holder = holderOf(name);
    const outer = holder ? this.pathNamed(holder) : "";
    if (outer === undefined) return undefined;
    const pathIn = (entities: readonly Entity[]): string | undefined => {
      for (const { declared, scope } of entities) {
        if (declared.kind === "namespace") return declared.path;
        // An alias may only name what comes before it, so a ring of them ends here.
        const isEarlier = scope instanceof NamespaceScope && scope.entry !== this.entry && this.sees(scope.entry);
        if (declared.kind === "using" && isEarlier) return scope.pathNamed(declared.target);
      }
      return undefined;
    };
    if (holder || name.rooted) return pathIn(new NamespaceScope(this.unit, outer, this.entry).member(name.name));
    return pathIn(this.find(name.name)) ?? this.parent?.pathNamed(name);
  }

  private declaredIn(path: string, name: string): Visible {
    const { unit } = this;
    const cpp = unit.language === "cpp";
    const namespaces = cpp ? namespacesOf(unit) : undefined;
    const opened = namespaces?.names.has(name) ? namespaces.opened.get(path + name) : undefined;
    if (opened) {
      const declared = { kind: "namespace", name, path: opened.path } as const;
      return { entities: [{ declared, scope: this }], isVisible: this.sees(opened.entry) };
    }
    const entities: Entity[] = [];
    let isVisible = false;
    for (const entry of unit.entriesNamed(name)) {
      if (pathOf(unit, entry) !== path) continue;
      for (const declared of declaredAs(name, entry.item.declaration, cpp)) {
        entities.push({ declared, scope: NamespaceScope.of(unit, entry) });
        isVisible ||= !cpp || this.sees(entry);
      }
    }
    return { entities, isVisible };
  }

  private sees(entry: Entry | undefined): boolean {
    return !this.entry || !entry || this.unit.positionOf(entry) <= this.unit.positionOf(this.entry);
  }
}

/** Where a built-in library's declaration stands: after all of the unit's. */
export class LibraryScope extends NamespaceScope {
  constructor(
    unit: Unit,
    prefix: string,
    private readonly restsOn: readonly Assumption[],
  ) {
    super(unit, prefix, undefined);
  }

  override get assumed(): readonly Assumption[] {
    return this.restsOn;
  }
}

interface Visible {
  readonly entities: Entity[];
  readonly isVisible: boolean;
}

function ifVisible({ entities, isVisible }: Visible): Entity[] {
  return isVisible ? entities : [];
}

/** A scope as it is seen from a later declaration, with the namespaces that a function's body uses there. */
export function reentered(scope: Scope, entry: Entry | undefined, usedLocally: readonly QualifiedName[] = []): Scope {
  if (scope instanceof NamespaceScope || !scope.parent) {
    return new NamespaceScope(scope.unit, scope.prefix, entry, undefined, usedLocally);
  }
  return new ReenteredScope(reentered(scope.parent, entry, usedLocally), scope);
}
