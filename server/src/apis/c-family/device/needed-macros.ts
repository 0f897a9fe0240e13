import { unique } from "../../../model/collections";
import type { Define } from "../../../preprocessor/preprocessor";
import type { View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import { valuesNamed } from "../host/named-values";
import { missingNames } from "./joins";

/** Each round finds only the first name that a record lacks. */
const MOST_ROUNDS = 12;

/** A program cannot be built without the macros that it lacks. This gives it those for which its hosts name one value. */
export function withNeededMacros(program: View, hosts: readonly View[], workspace: Workspace): View {
  let view = program;
  for (let round = 0; round < MOST_ROUNDS && hosts.length > 0; round++) {
    const { compileOptions } = view;
    const given = compileOptions.defines ?? [];
    const needed = missingNames(view).filter((name) => !given.some((define) => define.name === name));
    const found = needed.flatMap((name): Define | [] => {
      const values = unique(hosts.flatMap((host) => valuesNamed(name, host)));
      return values.length === 1 && values[0] !== undefined ? { name, value: values[0], assumed: true } : [];
    });
    const next = found.length > 0 ? workspace.view({ ...compileOptions, defines: [...given, ...found] }) : undefined;
    if (!next) break;
    view = next;
  }
  return view;
}
