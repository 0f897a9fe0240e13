import type { Place, TypeFact } from "../../index/types";
import type { Cell } from "./cells";
import type { Given } from "./effects";
import type { Frame } from "./run";
import type { Value } from "./values";

/** A call or a construction, with its arguments worked out. */
export interface Invocation {
  readonly name: string;
  /** The namespace that it is written with, or that of the class which it makes. Empty if there is none. */
  readonly space: string;
  readonly typeArguments: readonly TypeFact[];
  readonly args: readonly Value[];
  /** The object of a method, or the variable that is itself called. */
  readonly receiver?: Value | undefined;
  /** Set where the name is that of a library's class: the object to make. */
  readonly constructs?: Cell | undefined;
  readonly frame: Frame;
  readonly place: Place;
}

/** What the calls of one host API mean. */
export interface CallModel {
  /** Code that names none of these sets no argument. */
  readonly bindingWords: readonly string[];
  /** The other calls at which the search for kernels and buffers begins. */
  readonly otherWords: readonly string[];
  /** `sizes`: each argument comes with its size, which the runtime checks. `addresses`: it takes what it needs. */
  readonly takes: "sizes" | "addresses";
  /** A sentence on why the library counts another size for a type than the type has, where it may. */
  readonly miscounting?: string;
  isKernelType(type: TypeFact): boolean;
  /** Whether a value is an error code for a wrong argument. */
  isRefusal(value: Value): boolean;
  /** The result of a call that it knows. It tells the run of the call's effects. */
  called(invocation: Invocation): Value | undefined;
  /** The same for a constructor of one of the project's own classes, which is then not run. */
  constructed?(invocation: Invocation): Value | undefined;
  /** An argument, with what the API's own types say of it, such as that it is a buffer. */
  withHandles?(given: Given): Given;
}
