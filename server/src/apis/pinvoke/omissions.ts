import type { Omission } from "../../link/coverage/entry";
import { accept } from "../../link/coverage/omissions";

/** Why an import was not compared. */

export const NO_FUNCTION: Omission = {
  cause: "no native function of that name is in these files",
  nextStep: `Add the library's header to the paths. ${accept("the system's own functions")}`,
};

export const OTHER_PLATFORM: Omission = {
  cause: "only for other platforms than the hosts that are checked",
  nextStep: "Name such a platform with --host; 'structlens targets' lists them.",
};

export const UNKNOWN_VALUE: Omission = {
  cause: "the types of some parameters or results are not known",
  nextStep: `Add the files that declare them to the paths or to -I. ${accept("a custom marshaller")}`,
  isPartial: true,
};

export const NOT_COMPILED: Omission = {
  cause: "in a file that its project leaves out, or in a declaration that could not be read",
  nextStep: `Add the files of the constants that it uses to the paths. ${accept("unused code")}`,
  isOutsideBuild: true,
};
