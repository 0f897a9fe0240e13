import type { FunctionFact, Statement } from "./summary";
import type { ClassFact, ClassType, ExtentFact } from "./types";

/**
 * What the linker may ask about the host code of a workspace, on one target. Every question and every answer is plain
 * data, and an answer is extracted from its unit only when it is asked for.
 */
export interface Facts {
  /**
   * The functions whose code may name a word, itself or through a macro or an alias. With `declaredIn`, only those
   * that can see one of these files. With `receiver`, only those that can have an object of that class. It may list too many.
   */
  functionsMentioning(word: string, declaredIn?: readonly string[], receiver?: string): readonly FunctionFact[];
  /** Those of them that may assign to a member or a global of that name, or take its address. */
  functionsAssigning(word: string, declaredIn: readonly string[]): readonly FunctionFact[];
  /** The functions of a name that a unit defines. With `holder`, that class's own methods instead. */
  functionsIn(unit: string, name: string, holder?: ClassType): readonly FunctionFact[];
  /** The functions and methods of a name, wherever they are defined. */
  functionsAnywhere(name: string): readonly FunctionFact[];
  /** Whether a unit declares a function, and with no parameter at an index through which it could change the argument. */
  takesByValue(unit: string, name: string, index: number): boolean;
  /** Undefined if it passes a limit, which the unit then reports. */
  bodyOf(fn: FunctionFact): Statement | undefined;
  classOf(type: ClassType): ClassFact | undefined;
  extentOf(type: ClassType): ExtentFact | undefined;
}
