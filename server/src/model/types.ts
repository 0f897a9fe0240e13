import type { Assumption, Unresolved } from "./certainty";
import type { Span } from "./source";
import type { Token } from "./token";

export type IntegerName = "bool" | "char" | "short" | "int" | "long" | "long long" | "__int128";
export type FloatName = "half" | "float" | "double" | "long double" | "__float128";
export type ScalarName = IntegerName | FloatName;
export type AddressSpace = "global" | "constant" | "local" | "private" | "generic";

export interface IntegerType {
  readonly kind: "integer";
  readonly name: IntegerName;
  readonly signed: boolean;
  readonly isEnum?: boolean;
}

export interface FloatType {
  readonly kind: "float";
  readonly name: FloatName;
}

export interface PointerType {
  readonly kind: "pointer";
  /** Resolved on demand, so that a pointer to an unknown type stays exact. */
  readonly pointee: () => Type;
  /** A C++ reference: a pointer as a member, and what it refers to in an expression. */
  readonly isReference?: boolean;
  /** From `__ptr32` or `__ptr64`. */
  readonly bits?: number;
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: Type;
  /** Undefined for a flexible array. */
  readonly count: number | undefined;
}

export interface VectorType {
  readonly kind: "vector";
  readonly element: Type;
  readonly count: number;
}

/** A typedef, which can carry an alignment of its own. */
export interface AliasType {
  readonly kind: "alias";
  readonly name: string;
  readonly aliased: Type;
  readonly alignBits?: number;
}

export interface RecordType {
  readonly kind: "record";
  /** Qualified; empty for a record with neither tag nor typedef. */
  readonly name: string;
  readonly isUnion: boolean;
  readonly span: Span;
  /** The last token of its definition. */
  readonly end: Span;
  /** As written, so known even where the layout is not. */
  readonly memberNames: () => readonly string[];
  readonly body: () => RecordBody | Unresolved;
}

export type Type =
  | IntegerType
  | FloatType
  | PointerType
  | ArrayType
  | VectorType
  | AliasType
  | RecordType
  | { readonly kind: "bit-int"; readonly bits: number; readonly signed: boolean }
  | { readonly kind: "complex" | "atomic"; readonly element: Type }
  | { readonly kind: "void" | "function" }
  | { readonly kind: "unknown"; readonly why: Unresolved };

export interface Field {
  /** Undefined for an anonymous struct or union and for an unnamed bit-field. */
  readonly name: string | undefined;
  readonly type: Type;
  /** The type as the source spells it. */
  readonly typeText: string;
  readonly span: Span;
  /** Where its declaration starts, and each of the declarators in it. */
  readonly written?: { readonly start: Token; readonly declarators: readonly Token[]; readonly index: number };
  readonly widthBits?: number;
  /** From an attribute or `alignas` on the member. */
  readonly alignBits?: number;
  readonly packed: boolean;
}

export interface RecordBody {
  readonly fields: readonly Field[];
  readonly packed: boolean;
  /** From an attribute on the record. */
  readonly alignBits?: number;
  /** From `#pragma pack`. */
  readonly maxFieldAlignBits?: number;
  /** Set where an attribute or pragma overrides the target's style of bit-fields. */
  readonly msStruct?: boolean;
  /** C++ gives an empty class a byte, and does not pack a member whose class is more than plain data. */
  readonly cpp?: { readonly plainData: boolean };
  readonly assumed: readonly Assumption[];
}

export type BareType = Exclude<Type, AliasType>;

export function withoutAliases(type: Type): BareType {
  let bare = type;
  while (bare.kind === "alias") bare = bare.aliased;
  return bare;
}

/** What an array holds, through any number of dimensions; any other type itself. */
export function elementOf(type: Type): BareType {
  let bare = withoutAliases(type);
  while (bare.kind === "array") bare = withoutAliases(bare.element);
  return bare;
}

export function recordIn(type: Type): RecordType | undefined {
  const element = elementOf(type);
  return element.kind === "record" ? element : undefined;
}

export function integer(name: IntegerName, signed: boolean): IntegerType {
  return { kind: "integer", name, signed };
}

/** A record under one of its names: its tag or a typedef. */
export interface NamedRecord {
  readonly name: string;
  readonly span: Span;
  /** The typedef where the name is one, since that may change the alignment. */
  readonly type: Type;
  readonly record: RecordType;
  /** What it rests on that this name means this record. */
  readonly assumed: readonly Assumption[];
}

/** The record that a type is or holds an array of, under the name by which the type refers to it. */
export function namedRecordIn(type: Type, assumed: readonly Assumption[]): NamedRecord | undefined {
  const record = recordIn(type);
  if (!record) return undefined;
  let named = type;
  while (named.kind === "array" || (named.kind === "alias" && withoutAliases(named) !== record)) {
    named = named.kind === "array" ? named.element : named.aliased;
  }
  return { name: named.kind === "alias" ? named.name : record.name, span: record.span, type: named, record, assumed };
}
