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
  /** For a type that C++ tells from others of its width and sign: `char`, `wchar_t` or an enum's name. */
  readonly ownName?: string;
  /** From an attribute on an enum, which not every compiler obeys. */
  readonly alignBits?: number;
  readonly gccAlignBits?: number;
  readonly hasGnuAttribute?: boolean;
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
  readonly isRvalue?: boolean;
  /** From `__ptr32` or `__ptr64`. */
  readonly bits?: number;
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: Type;
  /** Undefined for a flexible array. */
  readonly count: number | undefined;
  /** Set in a shader, whose packing may leave room between the elements. */
  readonly strideBits?: number;
  /** Set for a shader's matrix, which is an array of its columns or of its rows. */
  readonly matrixOf?: "column" | "row";
  /** The host may choose another count when it makes the pipeline. */
  readonly isSpecialised?: boolean | undefined;
}

export interface VectorType {
  readonly kind: "vector";
  readonly element: Type;
  readonly count: number;
}

export const CONST = 1;
export const VOLATILE = 2;

/** A typedef, which can carry an alignment of its own. C++'s `const T` is one too, under the name of `T`. */
export interface AliasType {
  readonly kind: "alias";
  readonly name: string;
  readonly aliased: Type;
  readonly alignBits?: number;
  /** What gcc makes of the attributes, where that may differ: of several alignments, it obeys the last. */
  readonly gccAlignBits?: number;
  /** A layout attribute in a spelling that Microsoft's compiler refuses. */
  readonly hasGnuAttribute?: boolean;
  readonly qualifiers?: number;
  /** For a typedef of a library that was assumed: as in `Assumption`. */
  readonly library?: string | undefined;
}

/** How a class inherits, which under Microsoft's rules decides the size of a pointer to its members. */
export type Inheritance = "single" | "multiple" | "virtual" | "unknown";

export interface MemberPointerType {
  readonly kind: "member-pointer";
  readonly isMethod: boolean;
  readonly inheritance: () => Inheritance;
}

export interface RecordType {
  readonly kind: "record";
  /** Qualified; empty for a record with neither tag nor typedef. */
  readonly name: string;
  readonly isUnion: boolean;
  /** A shader's block is no element of an array. It ends with its last member, and its twin may go on. */
  readonly isBlock?: boolean;
  /** Set for a shader's record. A struct is one record for each packing. */
  readonly packing?: string;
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
  | MemberPointerType
  | { readonly kind: "bit-int"; readonly bits: number; readonly signed: boolean }
  | { readonly kind: "complex" | "atomic"; readonly element: Type }
  | { readonly kind: "void" | "function" }
  /**
   * `declaredName` is set for a class that is declared and never defined. `tag` is set where a missing header may define
   * it, but `struct Name` shows which class it is.
   */
  | { readonly kind: "unknown"; readonly why: Unresolved; readonly declaredName?: string; readonly tag?: string };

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
  /** The spelling of its `[[no_unique_address]]`. Each ABI obeys only its own. */
  readonly overlaps?: "standard" | "microsoft";
  /** A table pointer or the like, which the compiler adds and the source does not name. */
  readonly isImplicit?: boolean;
}

export interface BaseClass {
  readonly record: RecordType;
  readonly isVirtual: boolean;
}

export interface Method {
  /** `~` for a destructor. */
  readonly name: string;
  /** As written; an override is virtual without saying so. */
  readonly isVirtual: boolean;
  readonly isPure: boolean;
  /** Equal for a method and its overrides. */
  readonly signature: () => string;
}

/** What the layout rules ask of a C++ class. */
export interface ClassTraits {
  readonly bases: readonly BaseClass[];
  readonly methods: readonly Method[];
  /** It has virtual functions, its own or inherited. */
  readonly isPolymorphic: boolean;
  readonly hasVirtualBases: boolean;
  /** Plain old data as C++03 has it. */
  readonly plainData: boolean;
  /** gcc counts some special members differently. */
  readonly gccPlainData: boolean;
  /** It or a member has a move assignment or a deleted special member, which nvcc counts against plain data. */
  readonly isDisputedPlain: boolean;
  readonly isTrivial: boolean;
  readonly isStandardLayout: boolean;
  /** A built-in class is marked so where only its size and alignment are known, and not how it serves as a base. */
  readonly isFinal: boolean;
  /** It or a base has a named data member. */
  readonly hasData: boolean;
  readonly declaresConstructorOrDestructor: boolean;
  /** From `__declspec(empty_bases)`. */
  readonly foldsEmptyBases: boolean;
}

export interface RecordBody {
  readonly fields: readonly Field[];
  readonly packed: boolean;
  /** From an attribute on the record. */
  readonly alignBits?: number;
  /** What gcc makes of the attributes, where that may differ: of several alignments, it obeys the last. */
  readonly gccAlignBits?: number;
  /** It or a member has a layout attribute in a spelling that Microsoft's compiler refuses. */
  readonly hasGnuAttribute?: boolean;
  /** From `#pragma pack`. */
  readonly maxFieldAlignBits?: number;
  /** Set where gcc reads the pragma in another way. */
  readonly gccPacking?: { readonly maxAlignBits: number | undefined };
  /** The attribute, or `#pragma ms_struct`, that overrides the target's style of bit-fields. */
  readonly bitFieldStyle?: "ms_struct" | "gcc_struct" | "pragma";
  readonly cpp?: ClassTraits;
  readonly assumed: readonly Assumption[];
}

export type BareType = Exclude<Type, AliasType>;

export function withoutAliases(type: Type): BareType {
  let bare = type;
  while (bare.kind === "alias") bare = bare.aliased;
  return bare;
}

/** The assumed library that one of a type's typedefs comes from. */
export function aliasedLibraryOf(type: Type): string | undefined {
  return type.kind === "alias" ? (type.library ?? aliasedLibraryOf(type.aliased)) : undefined;
}

/** What an array holds, through any number of dimensions; any other type itself. */
export function elementOf(type: Type): BareType {
  let bare = withoutAliases(type);
  while (bare.kind === "array") bare = withoutAliases(bare.element);
  return bare;
}

/** In bytes, for a shader's array or matrix. Of several dimensions, the outermost counts. */
export function stridesOf(type: Type): { stride?: number; matrixStride?: number } {
  const strides: { stride?: number; matrixStride?: number } = {};
  for (let array = type; array.kind === "array" && array.strideBits !== undefined; array = array.element)
    strides[array.matrixOf ? "matrixStride" : "stride"] ??= array.strideBits / 8;
  return strides;
}

/** An array or a function as a parameter gets it. */
export function decayed(type: Type): Type {
  const bare = withoutAliases(type);
  if (bare.kind === "array") return { kind: "pointer", pointee: () => bare.element };
  return bare.kind === "function" ? { kind: "pointer", pointee: () => bare } : type;
}

export function isReference(type: Type): boolean {
  const bare = withoutAliases(type);
  return bare.kind === "pointer" && bare.isReference === true;
}

export function recordIn(type: Type): RecordType | undefined {
  const element = elementOf(type);
  return element.kind === "record" ? element : undefined;
}

/** The classes that a record derives from directly. */
export function basesOf(body: RecordBody): RecordType[] {
  return body.cpp?.bases.map(({ record }) => record) ?? [];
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
