import type { Source } from "../model/source";
import type { Define } from "../preprocessor/preprocessor";
import type { View } from "../workspace/view";
import type { Crossing } from "./ports";

/** A program as one host has the device's compiler read it. */
export interface Build {
  readonly view: View;
  readonly options: BuildOptions;
  /** The other sources that this host hands to the compiler. */
  readonly companions: readonly Source[];
  readonly crossings: readonly Crossing[];
}

/** What a host passes, or may pass, to the device's compiler. */
export interface BuildOptions {
  readonly defines: readonly Define[];
  readonly includeDirectories: readonly string[];
  /** The macros that may be set otherwise than `defines` has it, with the other values that were seen. */
  readonly unsure: ReadonlyMap<string, readonly string[]>;
  /** Such as the language's version: those that are sure to be passed, and those that may be. */
  readonly modeFlags: readonly string[];
  readonly doubtfulFlags: readonly string[];
  /** Some macro's very name is made at run time. */
  readonly mayDefineAnything: boolean;
}
