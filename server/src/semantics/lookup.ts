import { holderOf, spellName } from "../expressions/names";
import { attempt, Unresolved } from "../model/certainty";
import { flatMapped } from "../model/collections";
import { LIMITS } from "../model/limits";
import type { Language, QualifiedName } from "../model/syntax";
import { functionKey, type Unit } from "../model/unit";
import type { Context } from "./context";
import { type Declared, isBuiltIn, isTag } from "./declared";
import { MemberScope } from "./member-scope";
import { typeOfEntities } from "./named-types";
import { NamespaceScope } from "./namespaces";
import { type Entity, failedEntity, type Scope } from "./scopes";

/** A `holder` stands before `::`. */
type Space = "tag" | "ordinary" | "holder";

/** Finds what a name means at a place. */
export class NameLookup {
  private readonly followed: Entity[] = [];

  constructor(
    private readonly context: Context,
    /** Names such as `uint32_t` and `cl_int`, for a file that gets them from a header we do not have. */
    private readonly wellKnown: (language: Language) => Unit | undefined,
  ) {}

  find(name: QualifiedName, space: Space, scope: Scope): Entity[] {
    const found = attempt(() => this.findFrom(name, space, scope));
    if (found instanceof Unresolved) return [failedEntity(name.name, found, scope)];
    const mayBeKnown = found.length === 0 && space === "ordinary" && !name.arguments;
    const fallback = mayBeKnown ? this.wellKnown(scope.unit.language) : undefined;
    return fallback ? this.findFrom(name, space, new NamespaceScope(fallback, "", undefined)) : found;
  }

  /** The class, enum or namespace that stands before a `::`. Undefined if nothing declares the name. */
  scopeNamed(name: QualifiedName, scope: Scope): MemberScope | NamespaceScope | undefined {
    const found = this.findFrom(name, "holder", scope);
    const [first] = found;
    if (!first) return undefined;
    if (first.declared.kind === "namespace") return new NamespaceScope(scope.unit, first.declared.path, scope.entry);
    return this.context.membersOf(typeOfEntities(found, name, scope, this.context));
  }

  /** `using` declarations can form a ring, so none is followed from within itself. */
  private following(entity: Entity, follow: () => Entity[]): Entity[] {
    const isUnderWay = ({ declared, scope }: Entity): boolean =>
      declared === entity.declared && scope.owner === entity.scope.owner;
    if (this.followed.some(isUnderWay) || this.followed.length >= LIMITS.nesting) return [];
    this.followed.push(entity);
    try {
      return follow();
    } finally {
      this.followed.pop();
    }
  }

  private findFrom(name: QualifiedName, space: Space, start: Scope): Entity[] {
    const holder = holderOf(name);
    if (holder || name.rooted) {
      const members = holder ? this.scopeNamed(holder, start) : new NamespaceScope(start.unit, "", start.entry);
      const found = this.chosen(members?.member(name.name) ?? [], space);
      if (found.some((entity) => isOutOfReach(entity, start))) {
        throw new Unresolved(`'${spellName(name)}' is not public, which may rule a specialisation out`);
      }
      return members instanceof NamespaceScope
        ? this.orLibrary(found, () => members.libraryMember(name.name), space)
        : found;
    }
    const found = this.findUnqualified(name.name, space, start);
    const inLibrary = (): Entity[] => {
      const entities = namespaceAround(start)?.findInLibrary(name.name) ?? [];
      // A function hides a library's type, as the project's own `queue()` does.
      const isHidden =
        entities.length > 0 && space === "ordinary" && !name.arguments && this.isFunction(name.name, start);
      return isHidden ? [] : entities;
    };
    return this.orLibrary(found, inLibrary, space);
  }

  private isFunction(name: string, start: Scope): boolean {
    return this.findUnqualified(functionKey(name), "ordinary", start).length > 0;
  }

  /** A library supplies a name that the unit lacks, or that it only announces, as in `struct timeval;`. */
  private orLibrary(found: Entity[], inLibrary: () => Entity[], space: Space): Entity[] {
    const [first] = found;
    if (found.some(({ declared }) => declared.kind !== "forward")) return found;
    const supplied = this.chosen(inLibrary(), space);
    return supplied.length > 0 && (!first || first.scope.prefix === supplied[0]?.scope.prefix) ? supplied : found;
  }

  private findUnqualified(name: string, space: Space, start: Scope): Entity[] {
    for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
      const found = this.chosen(scope.find(name), space);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** Of the things under one name in one scope, those that count, best first. */
  private chosen(entities: Entity[], space: Space): Entity[] {
    if (entities.length === 0) return [];
    const { declared: first, scope: home } = entities[0] as Entity;
    const cpp = home.unit.language === "cpp";
    if (entities.length === 1 && first.kind !== "using") return isIn(space, first, cpp) ? entities : [];
    const targets = new Set<string>();
    const candidates = flatMapped(entities, (entity) => {
      const { declared, scope } = entity;
      if (declared.kind !== "using") return isIn(space, declared, cpp) ? [entity] : [];
      // Headers repeat a `using`, and following each copy from within every other would take factorial time.
      const target = scope.prefix + spellName(declared.target);
      if (targets.has(target)) return [];
      targets.add(target);
      return this.following(entity, () => this.find(declared.target, space, scope));
    });
    // Every standard header is taken to declare all that is built in, so a name of the project's own comes first.
    const own = cpp ? candidates.filter(({ declared, scope }) => !isBuiltIn(declared) || scope.prefix === "") : [];
    return (own.length > 0 ? own : candidates).sort((a, b) => rank(a) - rank(b));
  }
}

function namespaceAround(start: Scope): NamespaceScope | undefined {
  let scope: Scope | undefined = start;
  while (scope && !(scope instanceof NamespaceScope)) scope = scope.parent;
  return scope;
}

function isIn(space: Space, declared: Declared, cpp: boolean): boolean {
  if (space === "tag") return isTag(declared) || declared.kind === "failure";
  if (space === "holder") return declared.kind !== "variable" && declared.kind !== "enumerator";
  return cpp || !isTag(declared);
}

/** Whether a template's heading, outside any class, names a member that is not public. */
function isOutOfReach({ scope: holder }: Entity, asker: Scope): boolean {
  if (!(holder instanceof MemberScope) || holder.isPublic || asker.owner === asker.unit) return false;
  return asker.parent instanceof NamespaceScope;
}

function rank({ declared }: Entity): number {
  switch (declared.kind) {
    case "variable": {
      // A length that is written out beats one that follows from the initialiser.
      const { type, initialiser } = declared.declarator;
      if (type.kind === "array" && type.bound.length > 0) return -1;
      return initialiser ? 0 : 1;
    }
    case "failure":
    case "binding":
    case "enumerator":
    case "typedef":
      return 2;
    case "enum":
      return declared.syntax.enumerators.length > 0 ? 3 : 4;
    case "record":
    case "template":
    case "namespace":
      return 3;
    // Only a guess at what an unreadable declaration declares.
    case "unknown":
      return 5;
    default:
      return 6;
  }
}
