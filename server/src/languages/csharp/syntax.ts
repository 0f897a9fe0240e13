import type { Assumption } from "../../model/certainty";
import type { SourceFile } from "../../model/source";
import type { Token } from "../../model/token";

/** C# as it is written. Constant expressions stay tokens, since only a symbol table can read them. */

export interface NamePart {
  readonly token: Token;
  readonly name: string;
  readonly args: readonly TypeSyntax[];
}

export type TypeSyntax =
  | { readonly kind: "keyword"; readonly name: string }
  /** `rooted` is `global::`. */
  | { readonly kind: "name"; readonly parts: readonly NamePart[]; readonly rooted: boolean }
  | { readonly kind: "pointer" | "nullable" | "array"; readonly of: TypeSyntax }
  | { readonly kind: "tuple"; readonly elements: readonly TypeSyntax[] }
  /** `signature` is what its angle brackets hold: the parameters, and then the result. */
  | { readonly kind: "function-pointer"; readonly keyword: Token; readonly signature: readonly Token[] };

export interface Attribute {
  /** `field`, `return` or `assembly`, where one is written. */
  readonly target: string | undefined;
  /** The last part of its name, without the `Attribute` suffix. */
  readonly name: string;
  readonly tokens: readonly Token[];
  readonly positional: readonly (readonly Token[])[];
  readonly named: ReadonlyMap<string, readonly Token[]>;
}

/** What stands in front of a declaration. */
export interface Prefix {
  readonly attributes: readonly Attribute[];
  readonly modifiers: ReadonlySet<string>;
  /** The first token after the attributes. */
  readonly start: Token;
}

export interface Typed extends Prefix {
  readonly type: TypeSyntax;
  readonly typeText: string;
  readonly name: Token;
  /** Its `name` only gives its place. */
  readonly isUnnamed?: boolean;
}

export interface FieldSyntax extends Typed {
  readonly kind: "field";
  /** The length of a fixed buffer. */
  readonly bound: readonly Token[] | undefined;
  readonly initialiser: readonly Token[] | undefined;
  /** Other fields are declared with it, as in `int a, b;`. */
  readonly isShared: boolean;
}

export interface PropertySyntax extends Typed {
  readonly kind: "property";
  /** An accessor has no body, so the compiler stores the value. */
  readonly isAutomatic: boolean;
  readonly accessors: readonly Token[];
}

export interface MethodSyntax extends Typed {
  readonly kind: "method";
  readonly typeParameters: readonly string[];
  /** Undefined stands for one that cannot be read, such as `__arglist`. */
  readonly parameters: () => readonly (Typed | undefined)[];
}

export type MemberSyntax = { readonly tokens: readonly Token[] } & (
  | FieldSyntax
  | PropertySyntax
  | MethodSyntax
  /** `other` is an operator, an indexer or an event with accessors. */
  | { readonly kind: "constructor" | "other" | "unreadable"; readonly modifiers: ReadonlySet<string> }
);

export interface Using {
  readonly alias: Token | undefined;
  readonly isStatic: boolean;
  readonly isGlobal: boolean;
  readonly target: readonly Token[];
}

/** One level of a namespace declaration. A file's outermost has an empty name. */
export interface NamespaceSyntax {
  readonly name: string;
  readonly outer: NamespaceSyntax | undefined;
  readonly usings: Using[];
  readonly from: number;
  readonly to: number;
}

export type TypeKeyword = "struct" | "class" | "interface" | "enum" | "delegate";

/** A type's declaration, which is one of several where the type is partial. */
export interface TypeDeclaration extends Prefix {
  readonly keyword: TypeKeyword;
  readonly isRecord: boolean;
  readonly name: Token;
  readonly tokens: readonly Token[];
  readonly typeParameters: readonly string[];
  /** Those of its type parameters that can only be value types. */
  readonly valueParameters: readonly string[];
  /** What the brackets of a primary constructor hold. */
  readonly parameters: readonly Token[];
  /** From its keyword to its body. With a primary constructor, that is code. */
  readonly header: readonly Token[];
  /** The first of `bases`. */
  readonly base: readonly Token[] | undefined;
  readonly bases: readonly (readonly Token[])[];
  /** The tokens of each member that is not a type. */
  readonly members: (readonly Token[])[];
  readonly nested: TypeDeclaration[];
  readonly outer: TypeDeclaration | undefined;
  readonly namespace: NamespaceSyntax;
  readonly file: FileSyntax;
}

/** From an `#if` to its `#endif`. */
export interface Conditional {
  readonly from: number;
  to: number;
  readonly outer: Conditional | undefined;
  /** The symbols that another build may set otherwise, and so choose another branch. */
  readonly assumed: Assumption[];
}

export interface FileSyntax {
  readonly file: SourceFile;
  /** Those of the active lines, with the brackets balanced. */
  readonly tokens: readonly Token[];
  readonly conditionals: readonly Conditional[];
  /** What is assumed of the whole file, where the build may leave it out. */
  readonly doubt: Assumption | undefined;
  /** The offsets at which a bracket, a literal or a directive is malformed. */
  readonly damage: readonly number[];
  /** The offsets of brackets that nest past the limit. What they hold is left out, which is damage too. */
  readonly tooDeep: readonly number[];
  /** Where reading stopped, in a file that has more tokens than the limit. */
  readonly cutAt: number | undefined;
  /** Outer ones come before the ones inside them. */
  readonly namespaces: [NamespaceSyntax, ...NamespaceSyntax[]];
  readonly types: TypeDeclaration[];
  readonly attributes: Attribute[];
  /** The tokens of its top-level statements. */
  readonly statements: Token[];
}

export function nameOf({ text }: Token): string {
  return text[0] === "@" ? text.slice(1) : text;
}

export function covers(tokens: readonly Token[], offset: number): boolean {
  const [first, last] = [tokens[0], tokens.at(-1)];
  return (
    first !== undefined && last !== undefined && first.offset <= offset && offset <= last.offset + last.text.length
  );
}
