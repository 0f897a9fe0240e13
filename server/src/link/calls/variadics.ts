import type { Invocation } from "./model";
import { UNKNOWN, type Value } from "./values";

/** C's variable arguments. A `va_list` holds the values that have not been taken yet. */
export function variadicValue({ name, args: [list, source], frame }: Invocation): Value | undefined {
  const { run, fn } = frame;
  const operation = /^(?:__builtin_)?va_(start|arg|copy|end)$/.exec(name)?.[1];
  if (!operation || !list?.cell) return undefined;
  if (operation === "start") {
    const pack = frame.variables.get(fn.parameters.length - 1);
    run.write(list.cell, { ...UNKNOWN, items: pack && run.read(pack).items });
  } else if (operation === "copy") {
    run.write(list.cell, { ...UNKNOWN, items: source?.items });
  } else if (operation === "arg") {
    const [next, ...rest] = list.items ?? [];
    run.write(list.cell, { ...UNKNOWN, items: next && rest });
    // Only the callers of the run's first function know what it is given.
    run.hasUnknownPack ||= !frame.caller;
    // A list's values change with each turn of a loop, which its first try does not show.
    return next && !run.written ? next : UNKNOWN;
  }
  return UNKNOWN;
}
