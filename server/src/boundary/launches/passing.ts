import type { Arm } from "../../flow/run";
import type { Origin, Place, Typed } from "../../flow/values";
import type { Span } from "../../model/source";

export type Api = "opencl" | "cuda";

/** What a host hands over as one argument. */
export interface Given extends Typed {
  /**
   * `bytes` are copied from a variable. `null` and `local memory` pass no bytes. `address` is a pointer into shared
   * virtual memory. `handle` is a buffer that is passed where its address should be.
   */
  readonly form: "bytes" | "null" | "local memory" | "address" | "handle";
  readonly name: string;
  /** The size that the call states. */
  readonly statedBytes?: number | undefined;
  /** The type that this size is taken of. */
  readonly measured?: Typed["type"];
  /** More may follow an element, or a member. */
  readonly role?: Place["role"] | undefined;
  readonly origins?: readonly Origin[] | undefined;
  /** It may be a count that the host has rounded. */
  readonly isRounded?: boolean;
  /** Its place in a block of parameters that the host packs itself. */
  readonly offsetBytes?: number;
  /** How many members that block has. */
  readonly blockLength?: number;
}

/** A call that deals with a kernel. */
export interface KernelCall {
  readonly api: Api;
  /** What the handle may be; undefined if that is not known. */
  readonly kernels: readonly Origin[] | undefined;
  /** The call, and the calls of wrappers that lead to it. */
  readonly spans: readonly [Span, ...Span[]];
  /** The function in which the run began, and the branches taken from there. */
  readonly root: string;
  readonly arms: readonly Arm[];
}

export interface Passing extends KernelCall {
  readonly index: number | undefined;
  readonly given: Given;
  /** The key of the array that lists the arguments. */
  readonly list?: string | undefined;
  /** The value is converted to a declared type, which is checked in its place. */
  readonly isConverted?: boolean;
}

/** A launch for which it is known which arguments were given. */
export interface Launch extends KernelCall {
  readonly indices: ReadonlySet<number>;
}

export interface Store {
  readonly path: readonly string[];
  readonly origins: readonly Origin[] | undefined;
}

export interface Trace {
  readonly passings: readonly Passing[];
  readonly launches: readonly Launch[];
  readonly stores: readonly Store[];
  /** The members and globals in which kernels are stored. */
  readonly handleNames: ReadonlySet<string>;
  /** The keys of the functions that were run. */
  readonly ran: ReadonlySet<string>;
}
