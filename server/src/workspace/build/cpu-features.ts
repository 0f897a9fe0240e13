import type { Target } from "../../targets/target";

/** The macros of the instruction sets that `-march`, `-mavx2`, `/arch:AVX2` and their like switch on. */

export type Architecture = "x86" | "arm" | "other";

export function architectureOf({ name }: Target): Architecture {
  if (/^(x86_64|i386|cuda|hip)/.test(name)) return "x86";
  return /^(aarch64|arm)/.test(name) ? "arm" : "other";
}

/** Each x86 feature, and the one that it cannot do without. */
const NEEDS = new Map<string, string | undefined>([
  ["sse", undefined],
  ["sse2", "sse"],
  ["sse3", "sse2"],
  ["ssse3", "sse3"],
  ["sse4.1", "ssse3"],
  ["sse4.2", "sse4.1"],
  ["avx", "sse4.2"],
  ["avx2", "avx"],
  ["fma", "avx"],
  ["f16c", "avx"],
  ["avx512f", "avx2"],
  ..."bw cd dq vl".split(" ").map((each) => [`avx512${each}`, "avx512f"] as const),
  ..."popcnt bmi bmi2 lzcnt aes pclmul".split(" ").map((each) => [each, undefined] as const),
]);

const LEVEL_3 = "avx2 fma f16c bmi bmi2 lzcnt";
const LEVEL_4 = `${LEVEL_3} avx512bw avx512cd avx512dq avx512vl`;
const X86_PROCESSORS: readonly (readonly [RegExp, string])[] = [
  [/^i[3-6]86$/, ""],
  [/^(x86-64|k8|opteron|athlon64|pentium4|pentium-m)$/, "sse2"],
  [/^(nocona|prescott|amdfam10|barcelona)$/, "sse3"],
  [/^(core2|atom|bonnell)$/, "ssse3"],
  [/^(x86-64-v2|nehalem|corei7|westmere|silvermont|goldmont.*|tremont)$/, "sse4.2"],
  [/^(sandybridge|corei7-avx|AVX)$/, "avx"],
  [/^(ivybridge|core-avx-i|btver2)$/, "f16c"],
  [/^(x86-64-v3|haswell|core-avx2|broadwell|skylake|(alder|raptor|meteor|arrow|lunar)lake|znver[123]|AVX2)$/, LEVEL_3],
  [/^(x86-64-v4|skylake-avx512|(cascade|cooper|cannon|ice|tiger|rocket)lake.*|\w+rapids|znver[45]|AVX512)$/, LEVEL_4],
];

const NAMES_PROCESSOR = /^(?:-march=|[-/]arch:)(.+)$/;
const NAMES_ARM = /^-m(?:arch|cpu)=(?:armv(\d)|cortex-a|neoverse|apple-)/;

/** What a processor may be that is not named, or not known: `-march=native` is whichever runs the build. */
export function processorsMeantBy(flag: string): string[] {
  const name = NAMES_PROCESSOR.exec(flag)?.[1];
  if (name === undefined || architectureNeededBy(flag)) return [];
  return ["v2", "v3", "v4"].map((level) => `-march=x86-64-${level}`);
}

/** The only architecture whose compilers take a flag. */
export function architectureNeededBy(flag: string): Architecture | undefined {
  if (NAMES_ARM.test(flag)) return "arm";
  return x86FeaturesOf(flag) ? "x86" : undefined;
}

export function isFeatureFlag(flag: string): boolean {
  return NAMES_PROCESSOR.test(flag) || architectureNeededBy(flag.replace(/^-mno-/, "-m")) !== undefined;
}

function x86FeaturesOf(flag: string): string[] | undefined {
  const processor = NAMES_PROCESSOR.exec(flag)?.[1];
  if (processor)
    return X86_PROCESSORS.find(([names]) => names.test(processor))?.[1]
      .split(" ")
      .filter(Boolean);
  const feature = flag.replace(/^-msse4$/, "-msse4.2").slice(2);
  return flag.startsWith("-m") && NEEDS.has(feature) ? [feature] : undefined;
}

function withNeeded(feature: string): string[] {
  const needed = NEEDS.get(feature);
  return needed ? [feature, ...withNeeded(needed)] : [feature];
}

/** Undefined takes a macro away. */
export function featureMacros(flags: readonly string[], target: Target): Record<string, string | undefined> {
  const architecture = architectureOf(target);
  if (architecture === "arm") return armMacros(flags.findLast((flag) => NAMES_ARM.test(flag)) ?? "");
  if (architecture !== "x86") return {};
  const state = new Map<string, boolean>();
  // A feature's own flag overrides the processor, wherever it stands.
  const processor = flags.findLast((flag) => NAMES_PROCESSOR.test(flag)) ?? "";
  for (const flag of [processor, ...flags.filter((each) => !NAMES_PROCESSOR.test(each))]) {
    for (const feature of x86FeaturesOf(flag)?.flatMap(withNeeded) ?? []) state.set(feature, true);
    const refused = /^-mno-(.*)/.exec(flag.replace(/sse4$/, "sse4.1"))?.[1] ?? "";
    for (const feature of NEEDS.keys()) if (withNeeded(feature).includes(refused)) state.set(feature, false);
  }
  if (state.get("sse4.2") && !state.has("popcnt")) state.set("popcnt", true);
  // Microsoft's compiler has macros for AVX alone.
  const shown = [...state].filter(([feature]) => target.family !== "microsoft" || feature.startsWith("avx"));
  return Object.fromEntries(
    shown.map(([feature, isOn]) => [`__${feature.toUpperCase().replace(".", "_")}__`, isOn ? "1" : undefined]),
  );
}

function armMacros(flag: string): Record<string, string> {
  const extensions = flag.split("+").slice(1);
  const isVersion9 = NAMES_ARM.exec(flag)?.[1] === "9";
  const has = (name: string): boolean =>
    !extensions.includes(`no${name}`) && (isVersion9 || extensions.some((each) => each.startsWith(name)));
  return {
    ...(isVersion9 && { __ARM_ARCH: "9" }),
    ...(has("dotprod") && { __ARM_FEATURE_DOTPROD: "1" }),
    ...(has("sve") && { __ARM_FEATURE_SVE: "1" }),
    ...(has("sve") && has("sve2") && { __ARM_FEATURE_SVE2: "1" }),
    ...((has("fp16") || has("sve")) && {
      __ARM_FEATURE_FP16_SCALAR_ARITHMETIC: "1",
      __ARM_FEATURE_FP16_VECTOR_ARITHMETIC: "1",
    }),
  };
}
