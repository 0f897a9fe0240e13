import type { Packing, Token } from "./token";
import type { AddressSpace, ScalarName } from "./types";

/** Declarations as they are written. Constant expressions stay tokens, since only a symbol table can read them. */

export type Language = "c" | "cpp" | "opencl";

/** C++ as nvcc or hipcc reads it, once for the host and once for the device. */
export type Dialect = "cuda" | "hip";

export interface Attribute {
  /** Without surrounding underscores or a `gnu::` prefix. */
  readonly name: string;
  readonly spelling: "gnu" | "declspec" | "standard" | "alignas";
  readonly args: readonly Token[];
  /** It stands where it belongs to a type and not to what is declared. gcc obeys an alignment there, and clang does not. */
  readonly isOnType?: boolean;
  /** It follows a `*` or a `(`. gcc gives it to the type so far, and clang to what is declared. */
  readonly isInDeclarator?: boolean;
}

export interface QualifiedName {
  readonly qualifiers: readonly string[];
  readonly name: string;
  /** Starts with `::`. */
  readonly rooted: boolean;
  /** For each qualifier and then the name, what stands in its angle brackets. */
  readonly arguments?: readonly (readonly Token[] | undefined)[];
}

export type Access = "public" | "protected" | "private";

export interface BaseSyntax {
  readonly type: readonly Token[];
  readonly isVirtual: boolean;
}

export type TagKeyword = "struct" | "union" | "class" | "enum";

export interface RecordSyntax {
  readonly kind: "record";
  readonly keyword: TagKeyword;
  readonly tag: Token | undefined;
  readonly start: Token;
  /** The closing brace, or the last token where that is missing. */
  readonly end: Token;
  /** The first typedef of a record, which names it when it has no tag. */
  typedefName: Token | undefined;
  readonly attributes: Attribute[];
  readonly packing: Packing | undefined;
  /** Set for `Outer::Inner` and `Box<int>`, which define something that is declared elsewhere. */
  readonly head?: QualifiedName;
  readonly isFinal: boolean;
  readonly bases: readonly BaseSyntax[];
  readonly members: readonly Declaration[];
  /** In C++, one for each member. */
  readonly access: readonly Access[];
  /** Something in or around the definition that was not understood and may change its layout. */
  problem: Problem | undefined;
  /** A name after the closing brace that is a variable, unless it is an attribute macro that we never saw. */
  doubtfulVariable: string | undefined;
}

export interface EnumSyntax {
  readonly kind: "enum";
  readonly tag: Token | undefined;
  readonly scoped: boolean;
  readonly base: TypeSyntax | undefined;
  readonly attributes: Attribute[];
  readonly enumerators: readonly { readonly name: Token; readonly value: readonly Token[] | undefined }[];
  problem: Problem | undefined;
}

export interface Problem {
  readonly reason: string;
  /** The word that is probably a macro with no definition. */
  readonly unknownMacro?: string;
}

export type Signedness = "signed" | "unsigned" | undefined;

/** `qualifiers` holds `CONST` and `VOLATILE`. C has them only on an aligned typedef; otherwise only a template can tell. */
export type TypeSyntax = (RecordSyntax | EnumSyntax | TypeMention) & { readonly qualifiers?: number };

type TypeMention =
  | { readonly kind: "void" }
  | { readonly kind: "scalar"; readonly name: ScalarName; readonly sign: Signedness }
  | { readonly kind: "bit-int"; readonly width: readonly Token[]; readonly sign: Signedness }
  | { readonly kind: "name"; readonly name: QualifiedName }
  | {
      readonly kind: "tag";
      readonly keyword: TagKeyword;
      readonly name: QualifiedName;
      readonly attributes: Attribute[];
    }
  | { readonly kind: "typeof"; readonly operand: readonly Token[] }
  | { readonly kind: "complex" | "atomic"; readonly of: TypeSyntax }
  | { readonly kind: "reference"; readonly of: TypeSyntax; readonly isRvalue?: boolean }
  | { readonly kind: "member-pointer"; readonly of: TypeSyntax; readonly holder: QualifiedName }
  | { readonly kind: "pointer"; readonly of: TypeSyntax; readonly bits?: number }
  | { readonly kind: "array"; readonly of: TypeSyntax; readonly bound: readonly Token[] }
  /** `parameters` is what its brackets hold. */
  | { readonly kind: "function"; readonly of: TypeSyntax; readonly parameters: readonly Token[] }
  | { readonly kind: "unknown"; readonly problem: Problem };

export interface Declarator {
  readonly name: Token | undefined;
  /** In place of a name, for `Class::member` and `limit<int>`. */
  readonly head?: QualifiedName;
  readonly start: Token;
  readonly type: TypeSyntax;
  readonly typeText: string;
  readonly attributes: readonly Attribute[];
  readonly bitWidth: readonly Token[] | undefined;
  readonly initialiser: readonly Token[] | undefined;
}

/** Specifiers and the names declared with them. */
export interface Declarators {
  readonly kind: "declarators";
  readonly start: Token;
  readonly base: TypeSyntax;
  readonly declarators: readonly Declarator[];
  readonly isTypedef: boolean;
  readonly isStatic: boolean;
  readonly isConstant: boolean;
  /** A function's parameter, for which an array or a function means a pointer. */
  readonly isParameter?: boolean;
  readonly addressSpace: AddressSpace | undefined;
  /** Those among the specifiers. Each declarator has them too. */
  readonly attributes: readonly Attribute[];
}

export interface Assertion {
  readonly kind: "assertion";
  readonly start: Token;
  readonly condition: readonly Token[];
}

/** A method, or a `constexpr` function. */
export interface FunctionSyntax {
  readonly kind: "function";
  /** An operator's includes its sign, as in `operator=`. */
  readonly name: string;
  readonly role: "constructor" | "destructor" | "other";
  /** Set for a specialisation, such as `width<int>`. */
  readonly templateArguments: readonly Token[] | undefined;
  readonly result: readonly Token[];
  readonly parameters: readonly (readonly Token[])[];
  /** The `const`, `volatile` and `&` after the parameters. */
  readonly qualifiers: string;
  readonly isVirtual: boolean;
  readonly overrides: boolean;
  readonly isExplicit?: boolean;
  readonly definedAs: "pure" | "default" | "delete" | undefined;
  /** Kept only for a `constexpr` function. */
  readonly block: Token | undefined;
}

export interface TemplateParameter {
  readonly kind: "type" | "value" | "template";
  readonly name: string | undefined;
  readonly isPack: boolean;
  /** A value's type. */
  readonly type: readonly Token[];
  readonly fallback: readonly Token[] | undefined;
}

export interface TemplateSyntax {
  readonly kind: "template";
  readonly parameters: readonly TemplateParameter[];
  /** It has a `requires` clause. */
  readonly isConstrained: boolean;
  readonly declaration: Declaration;
}

export interface NamespaceName {
  readonly name: string;
  readonly isInline: boolean;
}

export type Declaration =
  | Declarators
  | Assertion
  | FunctionSyntax
  | TemplateSyntax
  | { readonly kind: "namespace"; readonly names: readonly NamespaceName[] }
  | { readonly kind: "using-namespace"; readonly name: QualifiedName }
  | { readonly kind: "using-name"; readonly alias: string; readonly name: QualifiedName }
  | { readonly kind: "no-storage" }
  | {
      readonly kind: "unreadable";
      readonly problem: Problem;
      /** What it may declare; using one of these is unresolved, for the same reason. */
      readonly names: readonly Token[];
      readonly isTypedef: boolean;
      readonly definitions: readonly (RecordSyntax | EnumSyntax)[];
    };
