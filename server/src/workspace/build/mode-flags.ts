import { cached } from "../../model/collections";
import type { Language } from "../../model/syntax";
import type { Define } from "../../preprocessor/preprocessor";
import type { Target } from "../../targets/target";
import { abiChangeOf } from "./abi-flags";
import { featureMacros, isFeatureFlag, processorsMeantBy } from "./cpu-features";
import { architectureMacros, architecturesMeantBy } from "./gpu-architectures";
import { standardMacros } from "./standards";

/**
 * A mode flag sets how the compiler works, as `-std=c++20`, `-mavx2` and `-fshort-enums` do. What it means depends on
 * the target and the language, so it is kept as text until a view is read.
 */

const SWITCHES: readonly (readonly [RegExp, Readonly<Record<string, string | undefined>>])[] = [
  [/^(-fopenmp(=\w+)?|[-/]openmp)$/, { _OPENMP: "201511" }],
  [/^-(ffast-math|Ofast)$/, { __FAST_MATH__: "1" }],
  [/^-cl-fast-relaxed-math$/, { __FAST_RELAXED_MATH__: "1" }],
  [/^-fno-exceptions$/, { __cpp_exceptions: undefined, __EXCEPTIONS: undefined }],
  [/^-fno-rtti$/, { __cpp_rtti: undefined, __GXX_RTTI: undefined }],
];

/** Microsoft's debug runtimes, which define `_DEBUG`. */
export const DEBUG_RUNTIME = /^[-/](MD|MT|LD)d$/;

const OTHERS = /^(-std=.*|-cl-std=.*|-m32|-m64|[-/]Zc:__cplusplus-?)$/;

export function isModeFlag(flag: string): boolean {
  return (
    OTHERS.test(flag) ||
    DEBUG_RUNTIME.test(flag) ||
    isFeatureFlag(flag) ||
    abiChangeOf(flag) !== undefined ||
    SWITCHES.some(([pattern]) => pattern.test(flag))
  );
}

/** The flags that one may stand for, if it leaves the choice to the machine that builds. */
export function flagsMeantBy(flag: string): string[] {
  return [...processorsMeantBy(flag), ...architecturesMeantBy(flag)];
}

const knownDefines = new WeakMap<Target, Map<string, readonly Define[]>>();

/** What the flags change about the predefined macros. */
export function modeDefines(flags: readonly string[], target: Target, language: Language): readonly Define[] {
  if (flags.length === 0) return [];
  const known = cached(knownDefines, target, () => new Map());
  return cached(known, [language, ...flags].join("\n"), () => definesFor(flags, target, language));
}

function definesFor(flags: readonly string[], target: Target, language: Language): Define[] {
  const switched = SWITCHES.filter(([pattern]) => flags.some((flag) => pattern.test(flag)));
  const macros: Record<string, string | undefined> = {
    ...(target.family === "microsoft" && flags.some((flag) => DEBUG_RUNTIME.test(flag)) && { _DEBUG: "1" }),
    ...standardMacros(flags, target, language),
    ...featureMacros(flags, target),
    ...architectureMacros(flags, target),
    ...Object.assign({}, ...switched.map(([, each]) => each)),
  };
  return Object.entries(macros).map(([name, value]) => ({ name, value }));
}
