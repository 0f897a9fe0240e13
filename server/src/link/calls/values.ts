import type { FunctionFact, Lambda } from "../../index/summary";
import { type DeviceObject, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import type { Cell } from "./cells";
import type { KernelCall } from "./effects";
import type { Frame } from "./run";

/** Something that a string, a pointer or a handle may be. `unit` is where it is written. */
export type Origin =
  | { readonly kind: "text"; readonly text: string; readonly unit: string }
  /** Whatever any function stores in a cell. An object stands for itself in this way too. */
  | { readonly kind: "stored"; readonly cell: Cell }
  | { readonly kind: "address"; readonly cell: Cell }
  /** A text that is put together from pieces, of which some are not known within the run. */
  | { readonly kind: "joined"; readonly pieces: readonly Origins[] }
  /** The text or the kernel that a function of this name gives, which has not been run since nothing needed it. */
  | { readonly kind: "result"; readonly name: string }
  /** `site` tells apart the handles that different calls make for one name. See `presumption.ts` for `isPresumed`. */
  | { readonly kind: "kernel"; readonly names: Origins; readonly site: string; readonly isPresumed?: boolean }
  /** `measured` is the type that its size counts, and `copied` that of the host's data in it. */
  | {
      readonly kind: "buffer";
      readonly measured: TypeFact | undefined;
      readonly copied: TypeFact | undefined;
      readonly bytes?: number | undefined;
      /** Set where the call that makes it tells a plain buffer from an image. */
      readonly object?: DeviceObject | undefined;
      /** The types of the host's data that its maker's run writes to it or reads from it. */
      readonly transferred?: TypeFact[];
      /** Its own type names its elements, and its library goes by their `countedBytes`. */
      readonly isTyped?: boolean;
      /** The host can read it too. */
      readonly isManaged?: boolean;
    }
  | { readonly kind: "local memory"; readonly bytes?: number | undefined; readonly measured?: TypeFact | undefined }
  /** The name that the runtime gives for a kernel or a parameter, and so whichever one it is asked about. */
  | { readonly kind: "own name" }
  | FunctionOrigin
  | { readonly kind: "lambda"; readonly lambda: Lambda; readonly frame: Frame };

export interface FunctionOrigin {
  readonly kind: "function";
  readonly name: string;
  readonly typeArguments: readonly TypeFact[];
  readonly unit: string;
}

/** Every possibility. A null or unset handle has none, and undefined means that it could be anything. */
export type Origins = readonly Origin[] | undefined;

/** All that is known of a value. What is left out is unknown. */
export interface Value {
  readonly type: TypeFact;
  readonly number?: number | undefined;
  readonly origins?: Origins;
  /** Where it was read from. */
  readonly cell?: Cell | undefined;
  /** The type in `n * sizeof(T)`. */
  readonly measured?: TypeFact | undefined;
  /** What a pointer to nothing in particular pointed to before it became one. */
  readonly erased?: TypeFact | undefined;
  /** The elements of a list or a pack. */
  readonly items?: readonly Value[] | undefined;
  /** A number that the caller of the run's first function chooses. */
  readonly isOpen?: boolean | undefined;
  /** A number whose bits were taken from something else on purpose. */
  readonly holdsBits?: boolean | undefined;
  /** A pointer that is null on some of the ways here. */
  readonly mayBeNull?: boolean | undefined;
  /** The kernel that it is presumed to be or to hold. */
  readonly presumed?: Origin | undefined;
  /** The name of the call that gave it, and was not followed. */
  readonly resultOf?: string | undefined;
  /** The binding or the launch that it is the result of. */
  readonly statusOf?: KernelCall | undefined;
}

export const UNKNOWN: Value = { type: UNKNOWN_TYPE };

export function truthOf(value: Value): boolean | undefined {
  if (value.number !== undefined) return value.number !== 0;
  const isAddress = value.type.kind === "pointer" && !value.mayBeNull && value.origins?.[0]?.kind === "address";
  // Memory that is allocated may be lacking, but a variable never is.
  const root = isAddress ? targetOf(value) : undefined;
  return root?.role === "variable" || root?.role === "member" ? true : undefined;
}

/** The one cell that a pointer points to. An array stands for its own address. */
export function targetOf({ type, cell, origins }: Value): Cell | undefined {
  if (type.kind === "array") return cell;
  const [only, other] = origins ?? [];
  // A name that nothing declares is the same with `&` and without, as a function's is.
  if (only?.kind === "function") return cell;
  return only?.kind === "address" && !other ? only.cell : undefined;
}

export function hasOrigin({ origins }: Pick<Value, "origins">, kind: Origin["kind"]): boolean {
  return origins?.some((origin) => origin.kind === kind) ?? false;
}

export function holdsText({ origins }: Value): boolean {
  return origins?.some(({ kind }) => kind === "text" || kind === "joined" || kind === "own name") ?? false;
}

/** The function whose parameter a cell is, or is reached from by pointers alone. */
export function parameterOwnerOf(cell: Cell): FunctionFact | undefined {
  return cell.memberCount === 0 ? cell.root.parameterOf : undefined;
}

/** Whether only the callers of the run's first function can tell what a value is. */
export function isOpen(value: Pick<Value, "isOpen" | "origins">): boolean {
  const isParameter = (origin: Origin): boolean => {
    if (origin.kind === "kernel") return isOpen({ origins: origin.names });
    if (origin.kind === "joined") return origin.pieces.some((origins) => isOpen({ origins }));
    return origin.kind === "stored" && parameterOwnerOf(origin.cell) !== undefined;
  };
  return value.isOpen === true || (value.origins?.some(isParameter) ?? false);
}

function isSameOrigin(first: Origin, second: Origin): boolean {
  if (first.kind === "text" && second.kind === "text") return first.text === second.text;
  if ("cell" in first && "cell" in second) return first.kind === second.kind && first.cell.key === second.cell.key;
  return first === second;
}

function eitherOrigins(first: Origins, second: Origins): Origins {
  if (!first || !second) return undefined;
  const added = second.filter((origin) => !first.some((known) => isSameOrigin(known, origin)));
  return added.length > 0 ? [...first, ...added] : first;
}

/** What holds of a value that may be either. */
export function eitherValue(first: Value, second: Value): Value {
  if (first === second) return first;
  const same = <Key extends keyof Value>(key: Key): Value[Key] | undefined =>
    first[key] === second[key] ? first[key] : undefined;
  const [isFirstNull, isSecondNull] = [first, second].map(({ origins }) => origins?.length === 0);
  const bytesOf = ({ type }: Value): number | undefined => ("bytes" in type ? type.bytes : undefined);
  const areAlike = first.type.kind === second.type.kind && bytesOf(first) === bytesOf(second);
  const chief = isFirstNull && !isSecondNull ? second : first;
  const isOnePointer = isFirstNull !== isSecondNull && chief.type.kind === "pointer";
  return {
    type: areAlike || isOnePointer ? chief.type : UNKNOWN_TYPE,
    number: same("number"),
    origins: eitherOrigins(first.origins, second.origins),
    cell: first.cell?.key === second.cell?.key ? first.cell : undefined,
    measured: same("measured"),
    presumed: isFirstNull === isSecondNull ? same("presumed") : chief.presumed,
    erased: isOnePointer ? chief.erased : same("erased"),
    isOpen: first.isOpen || second.isOpen,
    holdsBits: first.holdsBits || second.holdsBits,
    mayBeNull: isOnePointer || first.mayBeNull || second.mayBeNull,
  };
}
