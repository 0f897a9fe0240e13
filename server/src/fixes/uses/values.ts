import type { Token } from "../../model/token";
import type { Declared, FunctionText, RecordText } from "./syntax";

/** What an expression has to do with the edited record. `type` names that record, or one that holds it by value. */
export type Value =
  /** Nothing. `records` are the project's own types that it is, points to or contains; undefined if not known. */
  | { readonly kind: "other"; readonly records?: readonly RecordText[] | undefined }
  /** `measures` is the type of which it is the size. */
  | { readonly kind: "number"; readonly least: number; readonly most: number; readonly measures?: string }
  /** A lambda that captures an object by value has its `type`, since it grows with it. */
  | {
      readonly kind: "function";
      readonly definitions: readonly FunctionText[];
      readonly type?: string | undefined;
      /** It may also be one that the project does not define. */
      readonly mayBeForeign?: boolean | undefined;
    }
  /** A kernel, or its name. */
  | { readonly kind: "kernel"; readonly names: readonly string[] }
  | { readonly kind: "list"; readonly items: readonly Argument[] }
  | Typed
  /** A `void *` to objects of the type. */
  | { readonly kind: "bytes"; readonly type: string }
  /** A multiple of its size, or its alignment. */
  | { readonly kind: "size"; readonly type: string; readonly isAlignment?: boolean }
  /** A device's buffer, with the type by which it was sized: "" for none, and undefined for several. */
  | { readonly kind: "buffer"; readonly type: string | undefined }
  | Inner
  /** The value of a member whose type the edit changes. */
  | { readonly kind: "retyped"; readonly type: string; readonly member: Declared };

/** An object of the type, or an array, a pointer, an iterator or a container of such. The compiler does their sums. */
export interface Typed {
  readonly kind: "typed";
  readonly type: string;
  readonly records: readonly RecordText[];
  readonly isContainer?: boolean;
}

/** A place inside one member. Code that starts from it must not reach the next member. */
export interface Inner {
  readonly kind: "inner";
  readonly type: string;
  readonly member: Declared;
  /** How many elements lie ahead, for each level of pointer or array. With no levels it is the object itself. */
  readonly counts: readonly number[];
  /** It is the array as declared, and no pointer that was made from it. */
  readonly isArray: boolean;
  /** How many members of one type lie in a row from here, within a struct that the edit leaves as it is. */
  readonly row?: number | undefined;
  /** The member's type as written and its size in bytes, where the place is the member's start. */
  readonly whole?: { readonly measures: string; readonly bytes: number } | undefined;
}

export interface Argument {
  readonly value: Value;
  readonly at: Token;
  readonly designator?: string | undefined;
}

export const OTHER: Value = { kind: "other" };
/** Known to be of none of the project's types. */
export const PLAIN: Value = { kind: "other", records: [] };

export function exactly(value: number): Value {
  return Number.isNaN(value) ? PLAIN : { kind: "number", least: value, most: value };
}

export function isZero(value: Value | undefined): boolean {
  return value?.kind === "number" && value.least === 0 && value.most === 0;
}

/** The type whose layout a value rests on. What is done with such a value has to be known to be harmless. */
export function typeBehind(value: Value): string | undefined {
  if (value.kind === "list") return value.items.map((item) => typeBehind(item.value)).find(Boolean);
  if (value.kind === "buffer" || (value.kind === "inner" && value.counts.length === 0)) return undefined;
  return "type" in value ? value.type : undefined;
}

export function recordsOf(value: Value): readonly RecordText[] | undefined {
  return value.kind === "other" || value.kind === "typed" ? value.records : undefined;
}

const functionIds = new WeakMap<FunctionText, number>();
let functionCount = 0;

/** Equal for two values that lead to the same findings. */
export function keyOf(value: Value): string {
  switch (value.kind) {
    case "other":
      return "";
    case "number":
      return `${value.least} ${value.most} ${value.measures}`;
    case "function":
      for (const each of value.definitions) if (!functionIds.has(each)) functionIds.set(each, functionCount++);
      return `function ${value.type} ${value.mayBeForeign === true} ${value.definitions.map((each) => functionIds.get(each))}`;
    case "kernel":
      return `kernel ${value.names}`;
    case "list":
      return `{${value.items.map((item) => keyOf(item.value))}}`;
    case "inner":
      return `inner ${value.type} ${value.member.name.text} ${value.counts} ${value.whole?.measures}`;
    default:
      return `${value.kind} ${value.type}`;
  }
}

/** One value that stands for either of two. Undefined if they rest on the layout in different ways. */
export function joined(first: Value, second: Value): Value | undefined {
  if (keyOf(first) === keyOf(second)) return recordsOf(first) || first.kind !== "other" ? first : second;
  if (first.kind === "buffer" && second.kind === "buffer") return { kind: "buffer", type: undefined };
  if (first.kind === "kernel" && second.kind === "kernel")
    return { kind: "kernel", names: [...new Set([...first.names, ...second.names])] };
  if (first.kind === "function" && second.kind === "function")
    return {
      kind: "function",
      definitions: [...new Set([...first.definitions, ...second.definitions])],
      type: first.type ?? second.type,
      mayBeForeign: first.mayBeForeign || second.mayBeForeign,
    };
  if (first.kind === "function" && second.kind === "other") return { ...first, mayBeForeign: true };
  if (first.kind === "other" && second.kind === "function") return { ...second, mayBeForeign: true };
  if (first.kind === "inner" && second.kind === "inner") {
    const counts = first.counts.map((count, level) => Math.min(count, second.counts[level] ?? count));
    return { ...first, counts, whole: first.whole?.measures === second.whole?.measures ? first.whole : undefined };
  }
  const matters = (value: Value): boolean => value.kind !== "other" && value.kind !== "number";
  if (matters(first) && matters(second)) return typeBehind(first) || typeBehind(second) ? undefined : first;
  return [first, second].find(matters) ?? PLAIN;
}
