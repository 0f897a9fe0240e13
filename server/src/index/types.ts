/** Types as plain data, with no more in them than the linker needs, and the same for every host language. */

/** A stretch of a file. */
export interface Place {
  readonly path: string;
  readonly offset: number;
  readonly length: number;
}

/** `aliases` names the typedefs that lead to the type, the outermost first. */
export type TypeFact = TypeForm & { readonly aliases?: readonly string[] };

type TypeForm =
  | NumberFact
  | ClassType
  | { readonly kind: "vector"; readonly element: TypeFact; readonly count: number; readonly bytes: number }
  /** A smart pointer has no `bytes`. */
  | { readonly kind: "pointer"; readonly element: TypeFact; readonly bytes?: number }
  | { readonly kind: "array"; readonly element: TypeFact; readonly count?: number | undefined }
  /** A library's list or map. `count` is set where the type fixes its length. */
  | { readonly kind: "container"; readonly element: TypeFact; readonly count?: number | undefined }
  /** A class whose definition is out of sight. `space` is its outermost namespace, if that is known. */
  | {
      readonly kind: "library";
      readonly name: string;
      readonly space: string;
      readonly args: readonly TypeFact[];
      /** Set for the vectors and matrices that hosts give to shaders. */
      readonly size?: number | undefined;
    }
  /** A parameter of a template or a generic. `plus` is added to one that is a number, as in `next<index + 1>`. */
  | { readonly kind: "generic"; readonly name: string; readonly plus?: number }
  /** A number that is a template's argument. */
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "text" | "void" | "unknown" };

export interface NumberFact {
  readonly kind: "integer" | "float";
  readonly bytes: number;
  readonly isSigned?: boolean;
  readonly isBoolean?: boolean;
  /** Set where a library may count another size for it. */
  readonly countedBytes?: number;
}

/** A class, struct or union that the project defines. */
export interface ClassType {
  readonly kind: "class";
  readonly name: string;
  /** Stands for the definition: the same in every unit, and for every instance of a template. */
  readonly key: string;
  readonly args: readonly TypeFact[];
  /** The unit that can tell more of it, and that unit's number for it. */
  readonly unit: string;
  readonly id: number;
}

/** A class's definition. Its types may name its `generics`, which stand for the `args` of a `ClassType`. */
export interface ClassFact {
  readonly path: string;
  readonly generics: readonly string[];
  readonly bases: readonly TypeFact[];
  readonly fields: readonly FieldFact[];
  /** As they are declared. A constructor has the class's name. */
  readonly methods: readonly MethodFact[];
}

export interface FieldFact {
  readonly name: string;
  readonly type: TypeFact;
  /** It shares its bytes with other fields, as in a union. */
  readonly overlaps?: boolean;
  readonly isReference?: boolean;
  /** Its declaration gives it a value other than null. */
  readonly hasDefault?: boolean;
  /** The strings in that value. */
  readonly defaultTexts?: readonly string[];
}

export interface MethodFact {
  readonly name: string;
  readonly isVirtual: boolean;
  readonly result: TypeFact;
}

/** How a class lies in memory. */
export interface ExtentFact {
  readonly bytes: number;
  /** Set where the class stands for a vector of numbers. */
  readonly lanes?: { readonly element: NumberFact; readonly count: number } | undefined;
  /** Whether it holds integers, floats or both, at any depth. */
  readonly numberKinds?: readonly NumberFact["kind"][] | undefined;
  /** Where each field starts, if it is a plain record. */
  readonly offsets?: readonly number[] | undefined;
  /** The size that a library may count for it, in place of its own. */
  readonly countedBytes?: number | undefined;
}

/** What a handle of a runtime stands for. A plain `image` may have any shape. */
export type DeviceObject = "buffer" | "image" | "2D image" | "3D image" | "sampler";

export const UNKNOWN_TYPE: TypeFact = { kind: "unknown" };

/** Its `first` and `second` are its two elements, which keep the types of their values. */
export const PAIR: TypeFact = { kind: "container", element: UNKNOWN_TYPE, count: 2, aliases: ["pair"] };

export function isNumber(type: TypeFact | undefined): type is TypeFact & NumberFact {
  return type?.kind === "integer" || type?.kind === "float";
}

/** Undefined where no library counts it in a way of its own. */
export function countedBytesOf(
  type: TypeFact,
  extentOf: (type: ClassType) => ExtentFact | undefined,
): number | undefined {
  if (type.kind === "class") return extentOf(type)?.countedBytes;
  return isNumber(type) ? type.countedBytes : undefined;
}

/** What a pointer points to, or an array or a container holds. */
export function elementIn(type: TypeFact): TypeFact {
  return "element" in type ? type.element : UNKNOWN_TYPE;
}

/** A string, or characters in an array or behind a pointer. */
export function isText(type: TypeFact): boolean {
  const element = elementIn(type);
  return type.kind === "text" || (element.kind === "integer" && element.bytes === 1);
}

export function hasAlias(type: TypeFact | undefined, ...names: readonly string[]): boolean {
  return type?.aliases?.some((alias) => names.includes(alias)) ?? false;
}
