import { bestBy, cached, type Group, groupBy, unique, uniqueBy } from "../model/collections";
import type { Finding } from "../model/finding";
import { type Span, spanKey } from "../model/source";
import { listOf } from "../model/text";
import { findTarget } from "../targets/registry";
import type { Target } from "../targets/target";
import { languageFor } from "../workspace/languages/registry";
import { dirname } from "../workspace/paths";
import { changesOf, layoutFor } from "./layout-changed";
import type { CrossingType, Lock, LockedType } from "./lock";
import type { RunScope } from "./run-scope";

type Variant = string | undefined;

const CODE = "layout-changed";
const ADVICE = "If that is meant, run 'structlens lock'.";
const MAY_BE_OUTSIDE = "That rests on a macro which a file outside this partial run may set.";

/** Compares the types that cross with the lock. A locked type must keep its layout, and must still be checked. */
export class LockCheck {
  private readonly byName: Map<Variant, Map<string, Group<CrossingType>>>;
  private readonly lockedPlaces: ReadonlySet<string>;
  private readonly matches = new Map<LockedType, Map<Variant, CrossingType | null>>();
  private missesLocked: boolean | undefined;

  constructor(
    private readonly lock: Lock,
    /** Of each variant in the run. */
    private readonly types: ReadonlyMap<Variant, readonly CrossingType[]>,
    private readonly scope: RunScope,
  ) {
    this.byName = new Map(Array.from(types, ([variant, own]) => [variant, groupBy(own, ({ name }) => name)]));
    this.lockedPlaces = new Set(lock.types.map((locked) => `${lock.pathOf(locked)} ${locked.name}`));
  }

  /** About the locked types that are found in a variant. */
  changesIn(variant: Variant): Finding[] {
    const findings = this.entries.flatMap(({ locked, at }) => {
      const type = holdsIn(locked, variant) && this.match(locked, variant);
      return type ? (this.change(locked, type, at) ?? this.gap(locked, type, at) ?? []) : [];
    });
    // One side that cannot be laid out leaves both unchecked.
    return uniqueBy(findings, ({ span, message }) => `${spanKey(span)} ${message}`);
  }

  /** About those that are found in none. */
  get losses(): Finding[] {
    return this.entries.flatMap(({ locked, at }): Finding[] => {
      if (!this.isInRun(locked) || this.isFound(locked)) return [];
      const subject = `'${locked.name}' of ${locked.file} is locked`;
      const finding = { code: CODE, span: at, type: locked.name, targets: [], related: [] };
      if (!this.hasVariantOf(locked)) {
        const message = `${subject} in the variant '${locked.variant}', which the configuration no longer has. ${ADVICE}`;
        return [{ ...finding, severity: "error", message }];
      }
      if (!this.wouldFind(locked))
        return [
          { ...finding, severity: "info", message: `${subject}, and was not found to cross in this partial run.` },
        ];
      const related = this.successorsOf(locked).map(({ name, span }) => ({
        span,
        message: `'${name}' has its layout, and is not locked`,
      }));
      const where = locked.variant === undefined ? "" : ` in the variant '${locked.variant}'`;
      const message = `${subject}, and no longer found to cross${where}. ${ADVICE}`;
      return [{ ...finding, severity: "error", message, related }];
    });
  }

  /** Whether a new lock says all that there is to say of an entry. */
  isReplaced(locked: LockedType): boolean {
    const isOfOtherVariant = this.scope.variant !== undefined && locked.variant !== this.scope.variant;
    if (isOfOtherVariant || !this.isInRun(locked)) return false;
    return this.isFound(locked) || !this.hasVariantOf(locked) || this.wouldFind(locked);
  }

  private get entries(): { locked: LockedType; at: Span }[] {
    const { json, types } = this.lock;
    return json ? types.map((locked, index) => ({ locked, at: json.spanAt(["types", index, "name"]) })) : [];
  }

  private isInRun(locked: LockedType): boolean {
    const { scope } = this;
    return scope.covers(this.lock.pathOf(locked)) && (scope.variant === undefined || holdsIn(locked, scope.variant));
  }

  private hasVariantOf({ variant }: LockedType): boolean {
    return variant === undefined || this.types.has(variant);
  }

  private isFound(locked: LockedType): boolean {
    return [...this.types.keys()].some((variant) => holdsIn(locked, variant) && this.match(locked, variant));
  }

  /** The type that an entry stands for: in its own file, or else wherever one of its name is not locked. */
  private match(locked: LockedType, variant: Variant): CrossingType | null {
    return cached(
      cached(this.matches, locked, () => new Map()),
      variant,
      () => {
        const path = this.lock.pathOf(locked);
        const namesakes = (this.byName.get(variant)?.get(locked.name) ?? []).filter((type) => isOnSideOf(locked, type));
        const inPlace = namesakes.filter(({ span }) => span.file.path === path);
        const mayHaveMoved = inPlace.length === 0 && (this.scope.covers(path) || !this.exists(path));
        const candidates = mayHaveMoved ? namesakes.filter((type) => !this.isLocked(type)) : inPlace;
        // One file can define a name twice, in two branches of a conditional or in two strings.
        const likeness = (type: CrossingType): number => {
          const shared = type.shapes.filter((shape) => layoutFor(shape, locked)).length;
          return shared === 0 ? -1 : shared - changesOf(type, locked).length;
        };
        return bestBy(candidates, likeness)[0] ?? null;
      },
    );
  }

  private change(locked: LockedType, type: CrossingType, at: Span): Finding | undefined {
    const changes = changesOf(type, locked);
    const [first] = changes;
    if (!first) return undefined;
    const alike = changes.filter(({ clause }) => clause === first.clause).map(({ target }) => target);
    const assumed = type.shapes.flatMap(({ layout }) => layout.assumed.map(({ macro }) => macro));
    const isSure = !this.scope.missesDefinitionOf(unique(assumed), dirname(this.lock.path));
    return {
      code: CODE,
      severity: isSure ? "error" : "info",
      span: first.member?.field.span ?? type.span,
      type: locked.name,
      member: first.member?.name,
      targets: changes.map(({ target }) => target),
      message: `'${locked.name}' has changed on ${listOf(alike)}: ${first.clause}. ${isSure ? ADVICE : MAY_BE_OUTSIDE}`,
      related: [{ span: at, message: "it is locked here" }],
    };
  }

  /** The type still crosses, but has no layout on a target that it is locked on. */
  private gap(locked: LockedType, type: CrossingType, at: Span): Finding | undefined {
    const lacking = targetsOf(locked).filter((name) => !type.shapes.some(({ target }) => target.name === name));
    const finding = { code: CODE, severity: "error", related: [{ span: at, message: "it is locked here" }] } as const;
    const lostSides = lacking.filter((name) => !sidesOf(type).includes(sideOf(findTarget(name))));
    const gaps = type.gaps.filter(({ target, unresolved }) =>
      spanKey(unresolved.span) === spanKey(type.span) ? lacking.includes(target.name) : type.shapes.length === 0,
    );
    const [first] = gaps;
    if (first) {
      const { name, span } = first.unresolved;
      const targets = unique(gaps.filter((gap) => gap.unresolved.span === span).map(({ target }) => target.name));
      const message = `'${name}' can no longer be laid out on ${listOf(targets)}, so the lock is not checked: ${first.why.reason}.`;
      const severity = this.scope.mayExplain(first.why, dirname(this.lock.path)) ? "info" : "error";
      return { ...finding, severity, span, type: name, targets, message };
    }
    // A header that both sides read still crosses when the host that used it has gone.
    if (type.gaps.length > 0 || lostSides.length === 0 || !this.isInRun(locked) || !this.hasAllOf(locked))
      return undefined;
    const message = `'${locked.name}' is locked on ${listOf(lostSides)}, and no longer found to cross there. ${ADVICE}`;
    return { ...finding, span: type.span, type: locked.name, targets: lostSides, message };
  }

  /** Whether the run would have found the type, had it still crossed. */
  private wouldFind(locked: LockedType): boolean {
    if (this.hasAllOf(locked)) return true;
    const { scope, lock } = this;
    const mayDefine = (path: string): boolean => scope.mentions(path, locked.name);
    const mayBeItsNewFile = (path: string): boolean =>
      !this.lockedPlaces.has(`${path} ${locked.name}`) && mayDefine(path);
    const path = lock.pathOf(locked);
    const others = [...scope.sources, ...scope.leftOutOf(dirname(lock.path))];
    return !mayDefine(path) && !scope.mayPasteNames(path) && !others.some(mayBeItsNewFile);
  }

  /** Whether the run has every file, target and variant that could make the type cross. */
  private hasAllOf(locked: LockedType): boolean {
    const { scope, lock } = this;
    const isUnseen = (other: LockedType): boolean => {
      const path = lock.pathOf(other);
      const { configuration } = scope.workspace.flags.project;
      const isOutside = !scope.covers(path) && !configuration.matches(configuration.written.exclude ?? [], path);
      return isOutside && this.exists(path) && !this.isFound(other);
    };
    this.missesLocked ??= lock.types.some(
      (other) => isUnseen(other) || targetsOf(other).some((name) => scope.omits(name)),
    );
    const missesVariant = scope.variant !== undefined && locked.variant === undefined;
    return !this.missesLocked && !missesVariant && !scope.missesUseOf(locked.name, dirname(lock.path));
  }

  /** What a lost type may have been renamed to. */
  private successorsOf(locked: LockedType): CrossingType[] {
    const isAlike = (type: CrossingType): boolean =>
      type.shapes.some((shape) => layoutFor(shape, locked)) && changesOf(type, locked).length === 0;
    const alike = [...this.types.values()].flat().filter((type) => !this.isLocked(type) && isAlike(type));
    return uniqueBy(alike, ({ span }) => spanKey(span));
  }

  private isLocked({ span, name }: CrossingType): boolean {
    return this.lockedPlaces.has(`${span.file.path} ${name}`);
  }

  private exists(path: string): boolean {
    return this.scope.workspace.files.source(path) !== undefined;
  }
}

/** A lock from before there were variants holds for each. */
function holdsIn(locked: LockedType, variant: Variant): boolean {
  return (locked.variant ?? variant) === variant;
}

function targetsOf({ layouts }: LockedType): string[] {
  return layouts.flatMap(({ targets }) => targets);
}

/** The two types of a pair often share a name, and are told apart by this. Both may be on hosts, in two languages. */
function sideOf(target: Target | undefined): string {
  return target ? `${target.side} ${languageFor(target).family.id}` : "";
}

function sidesOf({ shapes }: CrossingType): string[] {
  return shapes.map(({ target }) => sideOf(target));
}

function isOnSideOf(locked: LockedType, type: CrossingType): boolean {
  const sides = targetsOf(locked).map((name) => sideOf(findTarget(name)));
  if (type.shapes.length > 0) return sidesOf(type).some((side) => sides.includes(side));
  // With no layout, only the pair's gap shows the side: its own is on it, and its twin's on the other.
  return type.gaps.some(({ target, unresolved }) =>
    spanKey(unresolved.span) === spanKey(type.span)
      ? sides.includes(sideOf(target))
      : sides.some((side) => side !== sideOf(target)),
  );
}
