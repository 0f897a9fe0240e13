import { readAngles, splitList } from "../../expressions/angles";
import type { Parameter } from "../../link/ports";
import { ifCertain } from "../../model/certainty";
import { cached, unique } from "../../model/collections";
import { findOutsideBrackets, insideBrackets, type Token } from "../../model/token";
import { decayed, type NamedRecord, withoutAliases } from "../../model/types";
import { doubtAboutType } from "../../semantics/templates/argument";
import type { View } from "../../workspace/view";
import { placeOf, type Run, Runs } from "./runs";

const HIP_LAUNCH = "hipLaunchKernelGGL";
/** Before the arguments come the kernel, the grid, the block, the shared bytes and the stream. */
const HIP_SETTINGS = 5;

const runsByView = new WeakMap<View, Runs>();
const instancesByView = new WeakMap<View, Map<string, readonly NamedRecord[]>>();

/** A parameter with one of the types that it gets, and what tells that use from the others. */
export interface Instantiated {
  readonly parameter: Parameter;
  readonly place: string;
}

/** One kernel template's dependent parameters. `Params<T>` that only templates launch may be any instance in use. */
export function instantiatedParameters(parameters: readonly Parameter[], view: View): Instantiated[] {
  const name = parameters[0]?.kernel.name.text;
  if (name === undefined) return [];
  const runs = cached(runsByView, view, () => new Runs(view));
  const launchers = unique([...runs.holdersOf("<<", name), ...runs.holdersOf(HIP_LAUNCH, name)]);
  const launchedBy = (areTemplates: boolean): Instantiated[] =>
    launchers
      .filter(({ templateParameters }) => templateParameters.length > 0 === areTemplates)
      .flatMap((holder) => runs.of(holder))
      .flatMap((run) => launchedIn(run, name, parameters, view));
  const launched = launchedBy(false);
  const others = parameters.filter(({ index }) => !launched.some(({ parameter }) => parameter.index === index));
  const byInstance = others.flatMap((parameter) => {
    const word = /^(?:\w+::)*(\w+)\s*<[^:]*>[\s*]*$/.exec(parameter.typeText)?.[1];
    const known = cached(instancesByView, view, () => new Map());
    const instances = word === undefined ? [] : cached(known, word, () => view.instancesOf(word));
    return instances.map(({ name, record }) => ({ parameter: { ...parameter, type: record }, place: name }));
  });
  // An instance that still has an open parameter is no type at all.
  const settled = launchedBy(true).filter(({ parameter }) => !doubtAboutType(parameter.type));
  return [...launched, ...settled, ...byInstance];
}

/** With the types that are passed after `<<<` and `>>>`. */
function launchedIn(run: Run, name: string, parameters: readonly Parameter[], view: View): Instantiated[] {
  const { tokens } = run;
  const places = [...tokens.keys()].filter((at) => tokens[at]?.text === name);
  return places.flatMap((at) => {
    const args = launchArgumentsAt(tokens, at);
    return parameters.flatMap((parameter): Instantiated[] => {
      const argument = args[parameter.index];
      const type = argument && ifCertain(() => view.semantics.evaluate(argument, run.scopeAt(at)).type);
      if (!type) return [];
      const bare = withoutAliases(decayed(type));
      const held = bare.kind === "pointer" ? bare.pointee() : undefined;
      const place = `${run.place} ${placeOf(tokens, at)}`;
      return [{ parameter: { ...parameter, type: held ?? type, space: held ? "global" : "value" }, place }];
    });
  });
}

/** None unless a launch starts at the index. The lexer cuts `<<<` into `<<` and `<`. */
function launchArgumentsAt(tokens: readonly Token[], at: number): Token[][] {
  let first = at;
  while (tokens[first - 1]?.text === "::") first -= 2;
  while (/^(\(|HIP_KERNEL_NAME)$/.test(tokens[first - 1]?.text ?? "")) first--;
  if (tokens[first - 1]?.text === HIP_LAUNCH) return splitList(insideBrackets(tokens, first)).slice(HIP_SETTINGS);
  let start = (tokens[at + 1]?.text === "<" ? readAngles(tokens, at + 1)?.end : undefined) ?? at + 1;
  while (first < at && tokens[start]?.text === ")") start++;
  if (tokens[start]?.text !== "<<" || tokens[start + 1]?.text !== "<") return [];
  for (let close = start; close < tokens.length; ) {
    close = findOutsideBrackets(tokens, close + 1, ({ text }) => text === ">>" || text === ";");
    if (tokens[close]?.text !== ">>") break;
    if (tokens[close + 1]?.text === ">" && tokens[close + 2]?.text === "(")
      return splitList(insideBrackets(tokens, close + 2));
  }
  return [];
}
