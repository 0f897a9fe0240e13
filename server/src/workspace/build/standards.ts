import type { Language } from "../../model/syntax";
import type { Target } from "../../targets/target";

/** An edition of C or C++. */
export interface Standard {
  readonly language: "c" | "cpp";
  /** In full, so that years compare: 1989, 1998, 2011. */
  readonly year: number;
  /** The value of `__STDC_VERSION__` or `__cplusplus`. C89 has none. */
  readonly version: string | undefined;
}

const EDITIONS: readonly (readonly [Standard["language"], number, string | undefined, string])[] = [
  ["c", 1989, undefined, "89 90 1990"],
  ["c", 1994, "199409L", "199409"],
  ["c", 1999, "199901L", "99 9x 1999"],
  ["c", 2011, "201112L", "11 1x 2011"],
  ["c", 2017, "201710L", "17 18 2017 2018"],
  ["c", 2023, "202311L", "23 2x 2y 2024 latest"],
  ["cpp", 1998, "199711L", "98"],
  ["cpp", 2003, "199711L", "03"],
  ["cpp", 2011, "201103L", "11 0x"],
  ["cpp", 2014, "201402L", "14 1y"],
  ["cpp", 2017, "201703L", "17 1z"],
  ["cpp", 2020, "202002L", "20 2a"],
  ["cpp", 2023, "202302L", "23 2b 23preview"],
  ["cpp", 2026, "202400L", "26 2c latest"],
];

/** By the end of its name, such as `11` or `2a`. */
export function standardNumbered(language: Standard["language"], number: string): Standard | undefined {
  const edition = EDITIONS.find(([own, , , numbers]) => own === language && numbers.split(" ").includes(number));
  return edition && { language, year: edition[1], version: edition[2] };
}

/** By the value of `-std=` or `/std:`, such as `gnu++17` or `iso9899:1999`. */
export function standardNamed(name: string): Standard | undefined {
  const [, plus, number = ""] = /^(?:c|gnu|vc|iso9899:)(\+\+)?(\w+)$/.exec(name.toLowerCase()) ?? [];
  return standardNumbered(plus ? "cpp" : "c", number);
}

/** The standard that the last flag for a language names. */
export function standardIn(flags: readonly string[], language: Language): Standard | undefined {
  return standardNamed(standardFlagIn(flags, language)?.slice(FLAG.length) ?? "");
}

const FLAG = "-std=";

function standardFlagIn(flags: readonly string[], language: Language): string | undefined {
  return flags.findLast(
    (flag) => flag.startsWith(FLAG) && standardNamed(flag.slice(FLAG.length))?.language === language,
  );
}

type Macros = Record<string, string | undefined>;

/** The macros that tell of the standard that some flags choose. Undefined takes one away. */
export function standardMacros(flags: readonly string[], target: Target, language: Language): Macros {
  if (language === "opencl") {
    const [, major, minor] =
      /^-cl-std=CL(\d)\.(\d)$/i.exec(flags.findLast((each) => /^-cl-std/.test(each)) ?? "") ?? [];
    return major ? { __OPENCL_C_VERSION__: `${major}${minor}0` } : {};
  }
  const standard = standardIn(flags, language);
  if (target.family === "microsoft") return microsoftMacros(flags, standard, language);
  if (!standard) return {};
  const isStrict = !standardFlagIn(flags, language)?.startsWith(`${FLAG}gnu`);
  return {
    ...(language === "c" ? { __STDC_VERSION__: standard.version } : { __cplusplus: standard.version }),
    ...(isStrict && { __STRICT_ANSI__: "1", linux: undefined, unix: undefined, i386: undefined }),
  };
}

/** MSVC has no mode before C++14, and its `__cplusplus` tells the truth only when asked to. */
function microsoftMacros(flags: readonly string[], named: Standard | undefined, language: Language): Macros {
  if (language === "c") return named ? { __STDC_VERSION__: named.year >= 2011 ? named.version : undefined } : {};
  const standard = named && named.year < 2014 ? standardNamed("c++14") : named;
  const asked = flags.findLast((flag) => flag.includes("Zc:__cplusplus"));
  const truth = standard?.version ?? "201402L";
  return {
    ...(standard && { _MSVC_LANG: standard.version }),
    ...(asked && { __cplusplus: asked.endsWith("-") ? "199711L" : truth }),
  };
}
