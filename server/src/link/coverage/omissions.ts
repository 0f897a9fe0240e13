import type { Omission } from "./entry";

/** The causes that hold for every API, each with its next step. */

const SUPPLY = "Name the folder of a missing header with -I, or give a macro its value with -D.";

/** The last resort, for what cannot be checked. */
export function accept(what: string): string {
  return `For ${what}, use "acceptUnchecked" in structlens.json.`;
}

export const NO_TWIN: Omission = {
  cause: "no host twin was found",
  nextStep: `Add the host's files to the paths, or name the twin under "pairs" in structlens.json.`,
};

export const ONLY_ITSELF: Omission = {
  cause: "compared only with itself, in a host pass that nothing shows to be compiled",
  nextStep: NO_TWIN.nextStep,
};

export const NOT_BUILT: Omission = {
  cause: "in a branch that no checked build takes",
  nextStep: `Define its macro with -D, or give each build that you ship under "variants" in structlens.json.`,
  isOutsideBuild: true,
};

export const NO_LAYOUT: Omission = { cause: "one side could not be laid out", nextStep: SUPPLY };

export const UNKNOWN_TYPE: Omission = { cause: "no definition could be read", nextStep: SUPPLY };

export const NOT_NAMED: Omission = {
  cause: "not named or launched by any host in these files",
  nextStep: `Add the host's files to the paths. If it computes the name, give that under "functions" in structlens.json; for a kernel that is not in use, there is "acceptUnchecked".`,
};

export const NOT_FOLLOWED: Omission = {
  cause: "named by a host, but not followed to the calls that set arguments",
  nextStep: `Add the files of the host's wrappers to the paths, or say what those do under "functions" in structlens.json.`,
};

export const NOT_TIED: Omission = {
  cause: "a host sets arguments under the same name, but is not seen to load this file",
  nextStep: `In structlens.json, put the file under "loads" if the host does load it, or else under "exclude".`,
};

export const LOST_ALTERNATIVE: Omission = {
  cause: "the calls that set arguments may also be for a kernel that was not found",
  nextStep: `Add that kernel's file to the paths and to "loads" in structlens.json, or define the macro that it needs with -D.`,
};

export const NOT_SET: Omission = {
  cause: "no call was seen to set some arguments",
  nextStep: NOT_FOLLOWED.nextStep,
};

export const UNKNOWN_ARGUMENT: Omission = {
  cause: "the types of some arguments are not known",
  nextStep: `Pass variables of declared types. ${SUPPLY}`,
};

export const EXCUSED: Omission = {
  cause: "some arguments do not fit, but may be meant for another kernel or another build",
  nextStep: `If a macro chooses the types, give it its value with -D. ${accept("calls that you have read")}`,
};

export const UNREAD_LANGUAGE: Omission = {
  cause: "device code in a language that is not read",
  nextStep: `Compare by hand with what 'structlens layout' prints, then put the files under "acceptUnchecked" in structlens.json.`,
};

export const UNKNOWN_EXTENSION: Omission = {
  cause: "named like device code, in no known language",
  nextStep: `Give the language under "languages" in structlens.json.`,
};
