import type { Lambda } from "../../index/summary";
import { UNKNOWN_TYPE } from "../../index/types";
import { repeat } from "./branches";
import type { Site } from "./conversions";
import { enterLambda } from "./frames";
import type { Frame } from "./run";
import type { Value } from "./values";

/** A lambda, with its own copies of the variables that it captures by value. */
export function lambdaValue(lambda: Lambda, frame: Frame): Value {
  const { run } = frame;
  const variables = lambda.copies?.length ? new Map(frame.variables) : frame.variables;
  for (const id of lambda.copies ?? []) {
    const original = frame.variables.get(id);
    if (!original) continue;
    const copy = run.newCell(original.type, original.name);
    run.initialise(copy, run.read(original));
    variables.set(id, copy);
  }
  return { type: UNKNOWN_TYPE, origins: [{ kind: "lambda", lambda, frame: { ...frame, variables } }] };
}

/** Code that is out of sight gets a value. If that is a lambda, it may call it any number of times, now or later. */
export function handOverLambdas({ origins = [] }: Value, site: Site): void {
  const { run } = site.frame;
  const invocation = { ...site, name: "operator()", space: "", typeArguments: [], args: [] };
  for (const origin of origins) {
    if (origin.kind !== "lambda" || run.lambdasUnderWay.has(origin.lambda)) continue;
    for (const cell of repeat(run, () => enterLambda(origin, invocation))) run.distrust(cell);
  }
}
