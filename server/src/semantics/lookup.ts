import { LIMITS } from "../model/limits";
import type { Language, QualifiedName } from "../model/syntax";
import type { Unit } from "../model/unit";
import type { Context } from "./context";
import { type Declared, isTag } from "./declared";
import { type Entity, NamespaceScope, type Scope } from "./scopes";

type Space = "tag" | "ordinary";

/** Finds what a name means at a place. */
export class NameLookup {
  private readonly followed = new Set<Declared>();

  constructor(
    private readonly context: Context,
    /** Names such as `uint32_t` and `cl_int`, for a file that gets them from a header we do not have. */
    private readonly wellKnown: (language: Language) => Unit | undefined,
  ) {}

  find(name: QualifiedName, space: Space, scope: Scope): Entity[] {
    const found = this.findFrom(name, space, name.rooted ? new NamespaceScope(scope.unit, [], undefined) : scope);
    const fallback = found.length === 0 && space === "ordinary" ? this.wellKnown(scope.unit.language) : undefined;
    return fallback ? this.findFrom(name, space, new NamespaceScope(fallback, [], undefined)) : found;
  }

  /** `using` declarations and typedefs can form a ring, so each is followed once in a lookup. */
  private following<Result>(declared: Declared, follow: () => Result[]): Result[] {
    if (this.followed.has(declared) || this.followed.size >= LIMITS.nesting) return [];
    const isOutermost = this.followed.size === 0;
    this.followed.add(declared);
    try {
      return follow();
    } finally {
      if (isOutermost) this.followed.clear();
    }
  }

  private findFrom(name: QualifiedName, space: Space, start: Scope): Entity[] {
    const holderName = name.qualifiers.at(-1);
    if (holderName !== undefined) {
      const holder = { qualifiers: name.qualifiers.slice(0, -1), name: holderName, rooted: false };
      const members = this.membersOf(this.findFrom(holder, "ordinary", start));
      if (members) return this.chosen(members.find(name.name), space);
    }
    for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
      const found = this.chosen(scope.find(name.name, this.unaliased(name.qualifiers, scope)), space);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** Replaces a namespace alias at the start of a path. */
  private unaliased(qualifiers: readonly string[], scope: Scope): readonly string[] {
    const [first, ...rest] = qualifiers;
    const declared = first === undefined ? undefined : scope.find(first)[0]?.declared;
    return declared?.kind === "using" ? [...declared.target.qualifiers, declared.target.name, ...rest] : qualifiers;
  }

  private membersOf([holder]: readonly Entity[]): Scope | undefined {
    if (!holder) return undefined;
    const { declared, scope } = holder;
    if (declared.kind === "record" || declared.kind === "enum") return this.context.memberScope(declared.syntax, scope);
    const type = declared.kind === "typedef" ? declared.declarator.type : undefined;
    if (type?.kind === "record" || type?.kind === "enum") return this.context.memberScope(type, scope);
    if (type?.kind !== "name" && type?.kind !== "tag") return undefined;
    return this.following(declared, () => {
      const aliased = this.find(type.name, type.kind === "tag" ? "tag" : "ordinary", scope);
      return [this.membersOf(aliased.filter((entity) => entity.declared !== declared))];
    })[0];
  }

  /** Of the things under one name in one scope, those that count, best first. */
  private chosen(entities: readonly Entity[], space: Space): Entity[] {
    if (entities.length === 0) return [];
    const cpp = entities[0]?.scope.unit.language === "cpp";
    const candidates = entities.flatMap((entity) => {
      const { declared, scope } = entity;
      if (declared.kind === "using") return this.following(declared, () => this.find(declared.target, space, scope));
      return (space === "tag" ? isTag(declared) : cpp || !isTag(declared)) ? [entity] : [];
    });
    return candidates.sort((a, b) => rank(a) - rank(b));
  }
}

function rank({ declared }: Entity): number {
  switch (declared.kind) {
    case "variable": {
      // A length that is written out beats one that follows from the initialiser.
      const { type, initialiser } = declared.declarator;
      return type.kind === "array" && type.bound.length > 0 ? -1 : Number(!initialiser);
    }
    case "enumerator":
    case "typedef":
      return 2;
    case "enum":
      return declared.syntax.enumerators.length > 0 ? 3 : 4;
    case "record":
      return 3;
    // Only a guess at what an unreadable declaration declares.
    case "unknown":
      return 5;
    default:
      return 6;
  }
}
