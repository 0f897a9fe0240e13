import type { Omission } from "../../link/coverage/entry";

/** Why an import was not compared. */

export const NO_FUNCTION: Omission = {
  cause: "no native function of that name is in these files",
  nextStep: "Add the library's header to the paths.",
};

export const OTHER_PLATFORM: Omission = {
  cause: "only for other platforms than the hosts that are checked",
  nextStep: "Name such a platform with --host; 'structlens targets' lists them.",
};
