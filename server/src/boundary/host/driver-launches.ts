import { stringValue } from "../../expressions/literals";
import { insideBrackets, spell, splitAtCommas, type Token } from "../../model/token";
import type { Placed } from "./handles";
import type { Passage } from "./passages";

/** An entry of the array that CUDA's or HIP's driver API launches a kernel with. */
export interface DriverArgument {
  readonly kernel: string;
  readonly index: number;
  /** What the entry takes the address of. */
  readonly value: Placed;
  /** For a device pointer, the size that it was allocated with. */
  readonly size: Placed | undefined;
}

const PARAMETERS_AT = 9;

export function driverArgumentsIn(passages: readonly Passage[]): DriverArgument[] {
  const callsOf = (callee: RegExp): Placed[][] =>
    passages.flatMap((passage) =>
      passage.tokens.flatMap(({ kind, text }, at, tokens) =>
        kind === "word" && callee.test(text) && tokens[at + 1]?.text === "("
          ? [splitAtCommas(insideBrackets(tokens, at + 1)).map((argument) => ({ passage, at, tokens: argument }))]
          : [],
      ),
    );
  const lookups = callsOf(/^(cu|hip)ModuleGetFunction$/);
  const allocations = callsOf(/^(cuMemAlloc(_v2)?|hipMalloc)$/);
  const setting = (calls: readonly Placed[][], variable: readonly Token[]): Placed[] | undefined => {
    const [only, other] = calls.filter(([first]) => spell(addressed(first?.tokens ?? [])) === spell(variable));
    return other ? undefined : only;
  };

  return callsOf(/^(cuLaunchKernel|cuLaunchCooperativeKernel|hipModuleLaunchKernel)$/).flatMap((launch) => {
    const [handle, list] = [launch[0], launch[PARAMETERS_AT]];
    const lookup = lookups.length === 1 ? lookups[0] : setting(lookups, handle?.tokens ?? []);
    const [name] = lookup?.[2]?.tokens ?? [];
    if (name?.kind !== "string" || !list) return [];
    const { passage, at } = list;
    const { tokens } = passage;
    const declared = tokens
      .slice(0, at)
      .findLastIndex(({ text }, index) => text === spell(list.tokens) && tokens[index + 1]?.text === "[");
    const open = declared + insideBrackets(tokens, declared + 1).length + 4;
    if (declared < 0 || tokens[open - 1]?.text !== "=" || tokens[open]?.text !== "{") return [];
    return splitAtCommas(insideBrackets(tokens, open)).map((entry, index) => {
      const value = { passage, at, tokens: addressed(entry) };
      return { kernel: stringValue(name), index, value, size: setting(allocations, value.tokens)?.[1] };
    });
  });
}

/** The `x` of `&x` or `(void *)&x`. */
function addressed(tokens: readonly Token[]): Token[] {
  return tokens.slice(tokens.findIndex(({ text }) => text === "&") + 1);
}
