import type { Assumption } from "../../model/certainty";
import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import type { Define } from "../../preprocessor/preprocessor";
import type { Target } from "../../targets/target";

/** Build systems define WIN32, though Microsoft's compiler does not. */
export function hostDefinesOf({ system }: Target): Define[] {
  return system === "windows" ? [{ name: "WIN32", value: "1" }] : [];
}

/** The macros of systems, processors and compilers that are no target. No build sets one to get past a test. */
const OF_OTHER_PLATFORM =
  /^(WIN32|_+(WIN32_WCE|(Free|Net|Open)BSD|DragonFly|sun|SVR4|AIX|hpux|sgi|HAIKU|QNX(NTO)?|CYGWIN(32)?|OS2|MSDOS|Fuchsia|mips(64)?|sparc(64)?|s390x?|ia64|alpha|hppa|m68k|loongarch(64)?|(ppc|PPC|powerpc|POWERPC)(64)?|M_(IA64|PPC|ALPHA)|BORLANDC|WATCOMC|PATHSCALE|INTEL_COMPILER|SUNPRO_CC?|IBMC(PP)?|PGI)_*)$/;

/** Whether what was taken for granted on the way to some code is up to the platform alone, and not to a setting. */
export function holdInEveryBuild(assumed: readonly Assumption[]): boolean {
  return assumed.every(({ macro, value }) => value === undefined && OF_OTHER_PLATFORM.test(macro));
}

const OF_WINDOWS = /\b_*(WIN32|WIN64|MSC_VER)_*\b/;
const OF_UNIX = /\b__?(linux|unix|APPLE)_*\b/;

/** Whether a file has a branch for a target's system. A test for Windows has the others as its other branch. */
export function catersFor(source: Source, { system }: Target): boolean {
  const isForIt = (test: string): boolean => OF_WINDOWS.test(test) || (system !== "windows" && OF_UNIX.test(test));
  const { directives } = outlineOf(source);
  // A test that leads straight to an #error refuses a system.
  return directives.some(
    ({ name, operandText }, at) => name.includes("if") && isForIt(operandText) && directives[at + 1]?.name !== "error",
  );
}
