import { readAngles, splitList } from "../../expressions/angles";
import { blockText } from "../../languages/c-family/translation-unit";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import { spanKey } from "../../model/source";
import { findOutsideBrackets, insideBrackets, type Token } from "../../model/token";
import { type NamedRecord, withoutAliases } from "../../model/types";
import type { FunctionDefinition } from "../../model/unit";
import type { View } from "../../workspace/view";
import type { Parameter } from "../device/parameters";

const launchersByView = new WeakMap<View, readonly { holder: FunctionDefinition; text: string }[]>();

const instancesByView = new WeakMap<View, Map<string, readonly NamedRecord[]>>();

/** A parameter with one of the types that it gets, and what tells that use from the others. */
export interface Instantiated {
  readonly parameter: Parameter;
  readonly place: string;
}

/** One kernel template's dependent parameters. `Params<T>` that only templates launch may be any instance in use. */
export function instantiatedParameters(parameters: readonly Parameter[], view: View): Instantiated[] {
  const launched = launchedParameters(parameters, view);
  const others = parameters.filter(({ index }) => !launched.some(({ parameter }) => parameter.index === index));
  const byInstance = others.flatMap((parameter) => {
    const word = /^(?:\w+::)*(\w+)\s*<[^:]*>[\s*]*$/.exec(parameter.typeText)?.[1];
    const known = cached(instancesByView, view, () => new Map());
    const instances = word === undefined ? [] : cached(known, word, () => view.instancesOf(word));
    return instances.map(({ name, record }) => ({ parameter: { ...parameter, type: record }, place: name }));
  });
  return [...launched, ...byInstance];
}

/** With the types that plain functions pass after `<<<` and `>>>`. */
function launchedParameters(parameters: readonly Parameter[], view: View): Instantiated[] {
  const name = parameters[0]?.kernel.name.text;
  if (name === undefined) return [];
  const launchers = cached(launchersByView, view, () =>
    view.unit.functions().flatMap((holder) => {
      const text = holder.templateParameters.length === 0 ? blockText(holder.block) : "";
      return text.includes("<<") ? [{ holder, text }] : [];
    }),
  );
  return launchers.flatMap(({ holder, text }) => {
    const body = text.includes(name) ? view.bodyOf(holder) : undefined;
    return (body?.tokens ?? []).flatMap((token, at, tokens) => {
      const args = token.text === name ? launchArgumentsAt(tokens, at) : [];
      return parameters.flatMap((parameter) => {
        const argument = args[parameter.index];
        const type =
          body && argument && ifCertain(() => view.semantics.evaluate(argument, view.scopeIn(body, at)).type);
        const bare = type && withoutAliases(type);
        if (!type || !bare) return [];
        const held = bare.kind === "pointer" ? bare.pointee() : bare.kind === "array" ? bare.element : undefined;
        return [
          {
            parameter: { ...parameter, type: held ?? type, space: held ? "global" : "value" },
            place: spanKey(token.span),
          } as const,
        ];
      });
    });
  });
}

/** None unless a launch starts at the index. The lexer cuts `<<<` into `<<` and `<`. */
function launchArgumentsAt(tokens: readonly Token[], at: number): Token[][] {
  const start = (tokens[at + 1]?.text === "<" ? readAngles(tokens, at + 1)?.end : undefined) ?? at + 1;
  if (tokens[start]?.text !== "<<" || tokens[start + 1]?.text !== "<") return [];
  for (let close = start; close < tokens.length; ) {
    close = findOutsideBrackets(tokens, close + 1, ({ text }) => text === ">>" || text === ";");
    if (tokens[close]?.text !== ">>") break;
    if (tokens[close + 1]?.text === ">" && tokens[close + 2]?.text === "(")
      return splitList(insideBrackets(tokens, close + 2));
  }
  return [];
}
