import type { DeviceObject, ExtentFact, Place, TypeFact } from "./types";

/** A kernel as a host sees it, on one device. */
export interface KernelPort {
  readonly name: string;
  readonly place: Place;
  /** The path of the program that it is a part of. */
  readonly program: string;
  /** It may take any number of arguments after those that are listed. */
  readonly isVariadic: boolean;
  /** Its name alone ties it to the host, so it is not known how the host builds it. */
  readonly isPresumed?: boolean | undefined;
  readonly parameters: readonly ParameterPort[];
}

export interface ParameterPort {
  readonly name: string;
  readonly place: Place;
  readonly typeText: string;
  /** Nothing is checked of an `unknown` one. */
  readonly sort: "value" | "buffer" | "local memory" | "unknown";
  /** Set for an image or a sampler. */
  readonly object?: DeviceObject | undefined;
  /** The value's type, or what a buffer holds. */
  readonly type: TypeFact;
  /** Where that type is a class. */
  readonly extent: ExtentFact | undefined;
  /** Where the parameters lie in one block. */
  readonly offsetBytes: number | undefined;
}
