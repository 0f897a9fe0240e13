import { attempt, IllFormed, Unresolved } from "../model/certainty";
import { cached, groupBy, uniqueBy } from "../model/collections";
import type { Assertion, EnumSyntax, RecordSyntax } from "../model/syntax";
import type { RecordType } from "../model/types";
import { functionKey } from "../model/unit";
import { type Declared, declaredBy, enumeratorsOf, isTag } from "./declared";
import { type Entity, failedEntity, InnerScope, type Scope, unknownEntity } from "./scopes";

interface Indexed {
  readonly declared: Declared;
  readonly index: number;
}

/** The scopes of a class's bases. Those that depend on a template's parameters count only after a qualifier. */
export type BaseScopes = (withDependent: boolean) => readonly MemberScope[];

interface Members {
  readonly syntax: RecordSyntax | EnumSyntax;
  readonly record: RecordType | undefined;
  readonly byName: ReadonlyMap<string, readonly Indexed[]>;
  readonly bases: BaseScopes;
  readonly inherited: Map<string, Entity[]>;
  isFullyKnown?: boolean;
}

const NEVER_INHERITED = /^(u?int\w+_t|size_t|cl_\w+|std)$/;
const ALL = Number.POSITIVE_INFINITY;

const indexes = new WeakMap<RecordSyntax | EnumSyntax, Members["byName"]>();

function indexOf(syntax: RecordSyntax | EnumSyntax): Members["byName"] {
  return cached(indexes, syntax, () => {
    const lists =
      syntax.kind === "enum" ? [enumeratorsOf(syntax)] : syntax.members.map((each) => declaredBy(each, true));
    const indexed = lists.flatMap((all, index) => all.map((declared) => ({ declared, index })));
    return groupBy(indexed, ({ declared }) => declared.name);
  });
}

/** The members of a C++ class, or the enumerators of an enum, as they are seen from one member or from outside. */
export class MemberScope extends InnerScope {
  private constructor(
    parent: Scope,
    private readonly members: Members,
    private readonly from: number,
  ) {
    super(parent, members.record?.name ? `${members.record.name}::` : parent.prefix);
  }

  static of(parent: Scope, syntax: RecordSyntax | EnumSyntax, record?: RecordType, bases: BaseScopes = () => []) {
    return new MemberScope(parent, { syntax, record, byName: indexOf(syntax), bases, inherited: new Map() }, ALL);
  }

  get record(): RecordType | undefined {
    return this.members.record;
  }

  seenFrom(index: number): MemberScope {
    return new MemberScope(this.parent, this.members, index);
  }

  get whole(): MemberScope {
    return this.from === ALL ? this : this.seenFrom(ALL);
  }

  find(name: string): Entity[] {
    const found = this.search(name, false);
    const isGuess = found[0]?.declared.kind === "unknown" || found[0]?.declared.kind === "failure";
    return isGuess && !this.members.byName.has(name) && NEVER_INHERITED.test(name) ? [] : found;
  }

  /** What `Class::name` finds. */
  member(name: string): Entity[] {
    const found = this.search(name, true);
    if (found.length > 0) return found;
    const reason = `${this.record?.name ? `'${this.record.name}'` : "the class"} has no member '${name}'`;
    const isSure = this.isFullyKnown() && this.search(functionKey(name), true).length === 0;
    return [failedEntity(name, isSure ? new IllFormed(reason) : new Unresolved(reason), this)];
  }

  /** Whether the member that this scope is seen from is public. */
  get isPublic(): boolean {
    const { syntax } = this.members;
    return syntax.kind === "enum" || (syntax.access[this.from] ?? "public") === "public";
  }

  /** The members that the class itself declares under a name, wherever they stand in it. */
  own(name: string): Entity[] {
    return (this.members.byName.get(name) ?? []).map((each) => this.entityOf(each));
  }

  assertions(): { assertion: Assertion; scope: Scope }[] {
    const { syntax } = this.members;
    return (syntax.kind === "record" ? syntax.members : []).flatMap((member, index) =>
      member.kind === "assertion" ? { assertion: member, scope: this.seenFrom(index) } : [],
    );
  }

  private entityOf({ declared, index }: Indexed): Entity {
    // A function's body sees the whole class.
    return { declared, scope: declared.kind === "function" ? this.whole : this.seenFrom(index) };
  }

  private search(name: string, withDependent: boolean): Entity[] {
    const { byName, syntax, record } = this.members;
    const all = byName.get(name) ?? [];
    // In `Mode Mode;` the member does not hide its own type.
    const isVisible = ({ declared, index }: Indexed): boolean =>
      index < this.from || (index === this.from && (declared.kind !== "variable" || declared.declaration.isStatic));
    const found = all.filter((each) => isVisible(each) || (isTag(each.declared) && all.some(isVisible)));
    if (found.length > 0) return found.map((each) => this.entityOf(each));
    if (syntax.kind === "enum" || !record) return [];
    if (name === (syntax.head?.name ?? syntax.tag?.text)) {
      const argument = { kind: "type", type: record, text: name } as const;
      return [{ declared: { kind: "binding", name, argument, isOwnName: true }, scope: this }];
    }
    if (syntax.problem) return [unknownEntity(name, syntax.problem, this)];
    if (syntax.bases.length === 0) return [];
    return cached(this.members.inherited, `${name} ${withDependent}`, () => this.inherited(name, withDependent));
  }

  private inherited(name: string, withDependent: boolean): Entity[] {
    const { inherited, bases } = this.members;
    // A class that is its own base, at some remove, ends the search here.
    inherited.set(`${name} ${withDependent}`, []);
    const lists = attempt(() => bases(withDependent).map((base) => base.search(name, true)));
    if (lists instanceof Unresolved) return [failedEntity(name, lists, this)];
    const distinct = uniqueBy(
      lists.filter((list) => list.length > 0),
      ([first]) => (first?.scope instanceof MemberScope ? first.scope.record : first),
    );
    const found = distinct.flat();
    // Typedefs that lay out alike need no choice, and the caller refuses those that do not.
    if (distinct.length <= 1 || found.every(({ declared }) => declared.kind === "typedef")) return found;
    // Bases that are instances of one template all bring its name.
    if (found.every(({ declared }) => declared.kind === "binding" && declared.isOwnName)) return found.slice(0, 1);
    return [
      failedEntity(name, new Unresolved(`'${name}' may come from more than one base of '${this.record?.name}'`), this),
    ];
  }

  private isFullyKnown(): boolean {
    const { members } = this;
    if (members.isFullyKnown === undefined) {
      members.isFullyKnown = false;
      members.isFullyKnown = this.showsAllNames();
    }
    return members.isFullyKnown;
  }

  private showsAllNames(): boolean {
    const { syntax, bases } = this.members;
    if (syntax.kind === "enum") return !syntax.problem;
    // A built-in class has only the members that can shape a layout.
    if (syntax.start.span.file.builtIn && syntax.tag?.text !== "enable_if") return false;
    const mayHideNames = syntax.members.some(
      (member) =>
        member.kind === "unreadable" ||
        (member.kind === "declarators" &&
          member.declarators.length === 0 &&
          !("tag" in member.base && member.base.tag)),
    );
    return !mayHideNames && bases(true).every((base) => base.isFullyKnown());
  }
}
