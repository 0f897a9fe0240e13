import type { DeviceObject, Place, TypeFact } from "../../index/types";
import type { Cell } from "./cells";
import type { Origin, Origins } from "./values";

/** What a run of a function does with kernels. */

/** One way through a branch, within the ways that lead to the branch. */
export interface Arm {
  readonly branch: object;
  readonly index: number;
  readonly outer: Arm | undefined;
}

/** A call that deals with a kernel. */
export interface KernelCall {
  /** What the handle may be. */
  readonly handle: Origins;
  readonly presumed: Origin | undefined;
  /** The name of what holds it. */
  readonly handleName: string;
  /** The call, and the calls of wrappers that lead to it. */
  readonly places: readonly [Place, ...Place[]];
  /** The units of those calls. */
  readonly units: readonly [string, ...string[]];
  /** The key of the function in which the run began. */
  readonly root: string;
  readonly arm: Arm | undefined;
  /** How many bindings the run had made before, and how many kernels it had lost sight of. */
  readonly before: { readonly bindings: number; readonly escapes: number };
  /** Only that function's callers can complete it. */
  readonly isOpen: boolean;
  /** They choose more than the kernel. */
  readonly isArgumentOpen: boolean;
  /** It is a call of a class that is out of sight, which is presumed to pass the argument on as it is. */
  readonly isPresumed?: boolean;
  /** The host compares the result with the error that a wrong argument gives, as a test of a runtime does. */
  isMeantToFail?: boolean;
  /** The host looks at the result. */
  isTested?: boolean;
}

/** What a host hands over as one argument. */
export interface Given {
  /**
   * `bytes` are copied from a variable. `null` and `local memory` pass no bytes. `address` is a pointer into shared
   * virtual memory. `handle` is a buffer that is passed where its address should be.
   */
  readonly form: "bytes" | "null" | "local memory" | "address" | "handle";
  readonly name: string;
  readonly type: TypeFact;
  /** Its type is the API's own for a buffer or an image. */
  readonly isBuffer?: boolean;
  /** Set where its type tells which kind of object it is. */
  readonly object?: DeviceObject | undefined;
  /** The size that the call states, if it states one, and the type that this size is taken of. */
  readonly size?: { readonly bytes: number | undefined; readonly measured: TypeFact | undefined } | undefined;
  /** The library copies its bytes as they lie, but as many as its type's `countedBytes`. */
  readonly isCountedByLibrary?: boolean;
  /** What it is read from. A size may run on past an element or a member, into those after it. */
  readonly role?: Cell["role"] | undefined;
  readonly origins?: Origins;
  readonly holdsBits?: boolean | undefined;
  readonly mayBeNull?: boolean | undefined;
  /** It is the number 0, which has the same bits as any kind of number. */
  readonly isZero?: boolean;
  /** It is a number that is odd, or that comes straight from a caller. */
  readonly mayBeOdd?: boolean;
  /** Its place in a block of parameters that the host packs itself, and how many parts that block has. */
  readonly block?: { readonly offsetBytes: number; readonly length: number };
}

export interface Binding extends KernelCall {
  readonly index: number | undefined;
  /** What an index that is not a known number was read from, which may be a table of the parameters' names. */
  readonly indexCell?: Cell | undefined;
  /** Set where the host picks the parameter by its name. */
  readonly parameterName?: string | undefined;
  readonly given: Given;
  /** The key of the array that lists the arguments. */
  readonly list?: string | undefined;
  /** The value is converted to a declared type, which is checked in its place. */
  readonly isConverted?: boolean;
}

export interface Launch extends KernelCall {
  /** Set where the launch itself lists all the arguments. */
  readonly count?: number | undefined;
  /** Set where it passes them in one block of a known size. */
  readonly blockBytes?: number | undefined;
}

/** A write that other functions may see. */
export interface Store {
  readonly cell: Cell;
  readonly origins: Origins;
  readonly presumed?: Origin | undefined;
  /** The unit of the function in which the run began. */
  readonly unit: string;
}

export class Effects {
  readonly bindings: Binding[] = [];
  readonly launches: Launch[] = [];
  /** Kernels that went where the run could not follow, so that any argument may have been set there. */
  readonly escapes: Origins[] = [];
  /** Kernels whose parameters the host asks the runtime to count. */
  readonly counted: Origins[] = [];
  readonly stores: Store[] = [];
  /** What the globals that it names start with, by the keys of their cells. */
  readonly initialValues = new Map<string, Store>();
  /** The kernels that the first function gives to its callers. */
  readonly results: Origins[] = [];
  /** The objects that went to, or came from, functions which the unit does not define. */
  readonly handedOver: { readonly type: TypeFact; readonly callee: string }[] = [];
  /** The members and globals in which other functions pack a kernel's arguments. */
  readonly blocks: Cell[] = [];

  /** Whether some kernel goes out of sight after a binding, and before the next launch. */
  isInterrupted({ before }: Binding): boolean {
    const next = this.launches.find((launch) => launch.before.bindings > before.bindings);
    return (next?.before.escapes ?? this.escapes.length) > before.escapes;
  }

  /** Gives a function that takes back whatever is added from now on. */
  mark(): () => void {
    const lists = [this.bindings, this.launches, this.escapes, this.counted, this.stores];
    const lengths = lists.map(({ length }) => length);
    return () => {
      for (const [index, list] of lists.entries()) list.length = lengths[index] ?? 0;
    };
  }
}

/** Whether one call of the run's first function leads to both. */
export function areOfOneCall(first: KernelCall, second: KernelCall): boolean {
  return first.places.length > 1 && first.places.at(-1) === second.places.at(-1);
}

/** Whether each way may be taken without the other. They may be those of two branches, as in `if (a) ...; if (!a) ...`. */
export function mayBeAlternatives(first: Arm | undefined, second: Arm | undefined): boolean {
  return !liesWithin(first, second) && !liesWithin(second, first);
}

export function liesWithin(inner: Arm | undefined, outer: Arm | undefined): boolean {
  let arm = inner;
  while (arm && arm !== outer) arm = arm.outer;
  return arm === outer;
}
