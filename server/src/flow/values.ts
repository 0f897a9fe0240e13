import { cached } from "../model/collections";
import type { Member } from "../model/layout";
import type { QualifiedName } from "../model/syntax";
import type { Token } from "../model/token";
import { type BareType, type RecordType, type Type, withoutAliases } from "../model/types";
import type { Scope } from "../semantics/scopes";
import type { Node } from "./code";
import type { Frame } from "./frame";
import { constantIn, derived, either, type Sum, type Unknown } from "./sums";

/** A type, with the name that it is written by, which is all that is known of a library's class. */
export interface Typed {
  readonly type?: Type | undefined;
  readonly typeName?: { readonly name: QualifiedName; readonly scope: Scope } | undefined;
}

/** Something that a string or a handle may be. */
export type Origin =
  | { readonly kind: "text"; readonly text: string }
  /** Whatever any function stores in a member or a global. */
  | { readonly kind: "stored"; readonly path: readonly string[] }
  | { readonly kind: "function"; readonly name: QualifiedName; readonly scope: Scope }
  | { readonly kind: "kernel"; readonly name: string }
  /** `measured` is the type that its size counts, and `copied` that of the host's data in it. */
  | { readonly kind: "buffer"; readonly measured: Type | undefined; readonly copied: Type | undefined }
  | { readonly kind: "local memory" };

/** Where some code is written. */
export interface Site {
  readonly frame: Frame;
  readonly node: Node;
}

/** A `%` or a mask that went into a value. */
export interface Remainder extends Site {
  readonly roots: readonly Unknown[];
  /** Infinite where it is not known. */
  readonly modulus: number;
}

/** A pointer that claims more alignment than the one that it was made from. */
export interface Widening extends Site {
  /** The last step that the pointer took before it was cast. */
  readonly advance?: Value["advance"];
  readonly typeText: string;
  readonly type: Type;
  readonly needBytes: number;
  readonly isPackedMember?: boolean;
}

/** The last member that an address was taken through. */
export interface Holder {
  readonly record: RecordType;
  readonly member: Member;
}

/** All that is known of a value. What is left out is unknown. */
export interface Value extends Typed {
  readonly sum?: Sum | undefined;
  /** Every possibility. A null or unset handle has none. */
  readonly origins?: readonly Origin[] | undefined;
  /** Where it was read from. */
  readonly place?: Place | undefined;
  /** What it is the address of. An array stands for its first element. */
  readonly target?: Place | undefined;
  readonly widening?: Widening | undefined;
  readonly holder?: Holder | undefined;
  /** The last amount that was added to a pointer, in elements of so many bytes. */
  readonly advance?: (Site & { readonly elementBytes: number }) | undefined;
  readonly remainders?: readonly Remainder[] | undefined;
  /** The type in `n * sizeof(T)`. */
  readonly measured?: Type | undefined;
  /** What a `void *` pointed to before it became one. */
  readonly erased?: Type | undefined;
  /** Of a braced list or a pack. */
  readonly items?: readonly Value[] | undefined;
  readonly lambda?: Site | undefined;
}

/** Something that holds a value. */
export interface Place extends Typed {
  /** A part's key starts with that of the whole. */
  readonly key: string;
  /** As a message names it. */
  readonly name: string;
  readonly role: "variable" | "member" | "element" | "temporary";
  readonly address: () => Sum;
  /** The declarations and indices that lead to it, by which other functions know it. Empty for a local. */
  readonly path: readonly string[];
  /** The pointer through which it is reached. */
  readonly through?: Value | undefined;
  readonly holder?: Holder | undefined;
  /** Packing has taken some of its type's alignment away. */
  readonly isPacked?: boolean | undefined;
  readonly whole?: Place | undefined;
  readonly declaredAt?: Token | undefined;
}

/** Values and places are copied at every step. A spread of so many shapes is ten times slower in V8 than these. */
export function amended(value: Value, changes: Value): Value {
  const { type, typeName, sum, origins, place, target, widening, holder } = value;
  const { advance, remainders, measured, erased, items, lambda } = value;
  const copy = {
    type,
    typeName,
    sum,
    origins,
    place,
    target,
    widening,
    holder,
    advance,
    remainders,
    measured,
    erased,
    items,
    lambda,
  } satisfies Record<keyof Value, unknown>;
  return Object.assign(copy, changes);
}

export function amendedPlace(place: Place, changes: Partial<Place>): Place {
  const { type, typeName, key, name, role, address, path, through, holder, isPacked, whole, declaredAt } = place;
  const copy = {
    type,
    typeName,
    key,
    name,
    role,
    address,
    path,
    through,
    holder,
    isPacked,
    whole,
    declaredAt,
  } satisfies Record<keyof Place, unknown>;
  return Object.assign(copy, changes);
}

export function bareTypeOf({ type }: Typed): BareType | undefined {
  return type && withoutAliases(type);
}

const MOST_REMAINDERS = 16;
const pointees = new WeakMap<Type, Type>();

export function pointeeOf(typed: Typed): Type | undefined {
  const bare = bareTypeOf(typed);
  if (bare?.kind === "pointer") return cached(pointees, bare, bare.pointee);
  return bare?.kind === "array" ? bare.element : undefined;
}

export function pointerType(pointee: Type | undefined): Type | undefined {
  return pointee && { kind: "pointer", pointee: () => pointee };
}

export function truthOf({ sum }: Value): boolean | undefined {
  const constant = constantIn(sum);
  return constant === undefined ? undefined : constant !== 0;
}

export function remaindersOf(...values: readonly Value[]): readonly Remainder[] | undefined {
  let all: readonly Remainder[] | undefined;
  for (const { remainders } of values) {
    const added = all && remainders !== all ? remainders?.filter((each) => !all?.includes(each)) : undefined;
    all = added?.length ? [...(all ?? []), ...added].slice(-MOST_REMAINDERS) : (all ?? remainders);
  }
  return all;
}

/** What holds of a value that may be either, as `condition` decides. */
export function eitherValue(first: Value, second: Value, condition: Value = {}): Value {
  if (first === second) return first;
  const same = <Key extends keyof Value>(key: Key): Value[Key] => (first[key] === second[key] ? first[key] : undefined);
  const isNull = (value: Value): boolean => truthOf(value) === false && bareTypeOf(value)?.kind === "pointer";
  // No access goes through the null one.
  if (isNull(first) !== isNull(second)) {
    const other = isNull(first) ? second : first;
    return amended(other, { sum: other.sum?.terms.size ? other.sum : derived("opaque", []) });
  }
  return {
    type:
      first.type && second.type && withoutAliases(first.type).kind === withoutAliases(second.type).kind
        ? first.type
        : undefined,
    typeName: first.typeName,
    sum: first.sum && second.sum && either(first.sum, second.sum),
    origins: first.origins && second.origins && [...new Set([...first.origins, ...second.origins])],
    target: first.target?.key === second.target?.key ? first.target : undefined,
    widening: same("widening"),
    holder: first.holder?.member === second.holder?.member ? first.holder : undefined,
    measured: same("measured"),
    remainders: remaindersOf(first, second, condition),
  };
}
