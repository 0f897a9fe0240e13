import { isNumber } from "../../index/types";
import type { Invocation } from "./model";
import { isKernel } from "./unfollowed";
import { type Origin, targetOf, UNKNOWN, type Value } from "./values";

/** A call that is given the name of one of the API's functions loads it: as its result, or through an address. */
export function withEntryPoint(result: Value, { args, frame }: Invocation): Value {
  const { run } = frame;
  const { bindingWords, otherWords } = run.context.model;
  const textOf = ({ origins: [origin] = [] }: Value): Origin | undefined =>
    origin?.kind === "stored" ? run.effects.initialValues.get(origin.cell.key)?.origins?.[0] : origin;
  const name = args
    .map(textOf)
    .find((each) => each?.kind === "text" && (bindingWords.includes(each.text) || otherWords.includes(each.text)));
  // A function that checks a call's result may be told the call's name too.
  if (name?.kind !== "text" || args.some((value) => value.statusOf || isKernel(value, frame))) return result;
  const origins: Origin[] = [{ kind: "function", name: name.text, typeArguments: [], unit: name.unit }];
  for (const argument of args) {
    const target = targetOf(argument);
    if (target?.type.kind === "pointer" || (target?.type.kind === "unknown" && target.role === "variable"))
      run.write(target, { ...UNKNOWN, origins });
  }
  return result.origins || isNumber(result.type) ? result : { ...result, origins };
}
