import type { Node } from "../../flow/code";
import type { Source, Span } from "../../model/source";
import type { Token } from "../../model/token";

/**
 * A file as the search for uses sees it: every branch of every conditional at once, since an edit has to suit builds
 * that we did not read. No compiler could take that text, so types are known only by their words.
 */
export interface FileText {
  readonly source: Source;
  readonly tokens: readonly Token[];
  /** Its namespaces are all merged into this. */
  readonly scope: Scope;
  readonly declared: Declared[];
  readonly records: RecordText[];
  readonly functions: FunctionText[];
  /** The expressions outside all functions. */
  readonly sites: Site[];
}

export interface Scope {
  readonly parent?: Scope;
  readonly names: Map<string, Declared[]>;
  /** Set on a record's own scope. */
  readonly record?: RecordText;
  /** The innermost function or lambda around it. */
  readonly within?: FunctionText | undefined;
}

export interface WrittenType {
  readonly words: readonly Token[];
  readonly pointers: number;
  readonly isReference: boolean;
  /** A record that is defined among the words. */
  readonly record?: RecordText | undefined;
  readonly scope: Scope;
  readonly file: FileText;
}

export interface Declared extends WrittenType {
  /** A `generic` is a template's parameter, and an `anonymous` is a struct or union member with no name. */
  readonly kind: "variable" | "function" | "typedef" | "generic" | "record" | "anonymous";
  readonly name: Token;
  /** One for each dimension of an array. */
  readonly bounds: readonly (Node | undefined)[];
  /** It is `T... name`. */
  readonly isPack?: boolean;
  /** What stands between a function's brackets. */
  readonly signature?: readonly Token[];
  definition?: FunctionText;
  /** The value of a constant. */
  constant?: Node;
  /** The condition of the loop that it counts. */
  limit?: Node;
}

export interface RecordText {
  /** Its tag, or else its first typedef. */
  name: string;
  readonly keyword: Token;
  readonly end: Token;
  /** What stands between its keyword and its body. */
  readonly head: readonly Token[];
  readonly isPacked: boolean;
  readonly bases: WrittenType[];
  readonly generics: readonly Declared[];
  /** Its data, methods and nested types, in order. */
  readonly members: Declared[];
}

/** A function with a body, or a lambda. */
export interface FunctionText {
  readonly result: Declared;
  readonly parameters: Declared[];
  readonly generics: readonly Declared[];
  /** The class in front of `::`, or around the definition. */
  readonly owner: string | undefined;
  readonly isLambda: boolean;
  /** A lambda's are those of the function around it. */
  readonly sites: Site[];
}

/** A whole expression, and what is done with its value. */
export type Site = { readonly node: Node; readonly scope: Scope; readonly file: FileText } & SiteUse;

export type SiteUse =
  | { readonly use: "discarded" | "counted" }
  /** `name(...)` among a constructor's initialisers. */
  | { readonly use: "member" }
  | { readonly use: "assigned" | "constructed" | "iterated"; readonly target: Declared };

export function has({ words }: WrittenType, word: RegExp): boolean {
  return words.some(({ text }) => word.test(text));
}

export function isType({ kind }: Declared): boolean {
  return kind === "typedef" || kind === "generic" || kind === "record";
}

export function isData(member: Declared): boolean {
  return (member.kind === "variable" || member.kind === "anonymous") && !has(member, /^static$/);
}

/** Whether a record is the innermost one around a place. */
export function isDefinedAt(record: RecordText, place: Span): boolean {
  const surrounds = ({ keyword, end }: RecordText): boolean =>
    keyword.file.path === place.file.path && keyword.span.offset <= place.offset && place.offset <= end.span.offset;
  const isNested = (inner: RecordText | undefined): boolean =>
    inner !== undefined && inner !== record && surrounds(inner);
  return surrounds(record) && !record.members.some((member) => isNested(member.record));
}
