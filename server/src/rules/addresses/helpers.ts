import type { Routine } from "../../flow/routines";
import type { Value } from "../../flow/values";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import { withoutAliases } from "../../model/types";
import { syntaxOf } from "./function-syntax";

const MOST_STEPS_OF_HELPER = 100;
const MOST_STEPS_OF_ALLOCATOR = 700;
const MOST_CALLS = 48;

/**
 * Chooses, in one run, the calls that are followed for their effect on an address. The result of any other call is
 * unknown. No cast is lost by that, since each is judged in a run of its own function.
 */
export class Helpers {
  private readonly calls = new Map<Routine, number>();

  follows(callee: Routine, args: readonly Value[]): boolean {
    const count = (this.calls.get(callee) ?? 0) + 1;
    this.calls.set(callee, count);
    return count <= MOST_CALLS && isHelper(callee, args);
  }
}

/** A short function that may give an address or an offset, test one, or use a widened pointer. */
function isHelper(callee: Routine, args: readonly Value[]): boolean {
  if (callee.definition.isKernel) return false;
  const result = resultOf(callee);
  const { stepCount, hasLoop, takesRemainder } = syntaxOf(callee);
  if (result === "pointer") return stepCount <= MOST_STEPS_OF_ALLOCATOR;
  if (stepCount > MOST_STEPS_OF_HELPER) return false;
  return takesRemainder || (result === "offset" && !hasLoop) || args.some(({ widening }) => widening);
}

type Result = "pointer" | "offset" | "other";

const results = new WeakMap<Routine, Result>();

function resultOf(routine: Routine): Result {
  return cached(results, routine, () => {
    const { view, result, scope } = routine;
    const syntax = ifCertain(() => view.unit.readTypeName(result))?.type;
    if (!syntax) return result.length > 0 ? "offset" : "other";
    const type = withoutAliases(view.semantics.typeOf(syntax, scope));
    if (type.kind === "pointer") return "pointer";
    const isOwnRecord = type.kind === "record" && !type.span.file.builtIn;
    return type.kind === "integer" || type.kind === "unknown" || isOwnRecord ? "offset" : "other";
  });
}
