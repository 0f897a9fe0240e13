import { cached } from "../model/collections";
import type { Member } from "../model/layout";
import type { QualifiedName } from "../model/syntax";
import { type BareType, type RecordType, type Type, withoutAliases } from "../model/types";
import type { Scope } from "../semantics/scopes";
import type { Node } from "./code";
import type { Frame } from "./frame";
import { constantIn, derived, either, type Sum, type Unknown } from "./sums";

/** A type, with the name that it is written by, which is all that is known of one that is out of sight. */
export interface Typed {
  readonly type?: Type | undefined;
  readonly typeName?: string | undefined;
}

/** A function that is named and not called, with the scope in which its name is written. */
export interface NamedFunction {
  readonly name: QualifiedName;
  readonly scope: Scope;
}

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
  readonly function?: NamedFunction | undefined;
  /** Where it was read from. */
  readonly place?: Place | undefined;
  /** What it is the address of. An array stands for its first element. */
  readonly target?: Place | undefined;
  readonly widening?: Widening | undefined;
  readonly holder?: Holder | undefined;
  /** The last amount that was added to a pointer, in elements of so many bytes. */
  readonly advance?: (Site & { readonly elementBytes: number }) | undefined;
  readonly remainders?: readonly Remainder[] | undefined;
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
  /** It is a variable that is declared outside any function. */
  readonly isGlobal?: boolean | undefined;
  /** The pointer through which it is reached. */
  readonly through?: Value | undefined;
  readonly holder?: Holder | undefined;
  /** Packing has taken some of its type's alignment away. */
  readonly isPacked?: boolean | undefined;
  readonly whole?: Place | undefined;
}

/** Values and places are copied at every step. A spread of so many shapes is ten times slower in V8 than these. */
export function amended(value: Value, changes: Value): Value {
  const { type, typeName, sum, place, target, widening, holder } = value;
  const { advance, remainders, items, lambda } = value;
  const copy = {
    type,
    typeName,
    sum,
    function: value.function,
    place,
    target,
    widening,
    holder,
    advance,
    remainders,
    items,
    lambda,
  } satisfies Record<keyof Value, unknown>;
  return Object.assign(copy, changes);
}

export function amendedPlace(place: Place, changes: Partial<Place>): Place {
  const { type, typeName, key, name, role, address, isGlobal, through, holder, isPacked, whole } = place;
  const copy = {
    type,
    typeName,
    key,
    name,
    role,
    address,
    isGlobal,
    through,
    holder,
    isPacked,
    whole,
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
    target: first.target?.key === second.target?.key ? first.target : undefined,
    widening: first.widening === second.widening ? first.widening : undefined,
    holder: first.holder?.member === second.holder?.member ? first.holder : undefined,
    remainders: remaindersOf(first, second, condition),
  };
}
