import type { Assumption } from "../model/certainty";
import { depthChange } from "../model/text";
import { spell, type Token } from "../model/token";

export interface Macro {
  readonly name: string;
  /** Undefined for an object-like macro. A variadic macro's last parameter takes the rest. */
  readonly parameters: readonly string[] | undefined;
  readonly variadic: boolean;
  readonly body: readonly Token[];
  /** Equal for definitions that behave alike. */
  readonly spelling: string;
  /** Opens or closes a brace on its own, sets the packing or counts, so a block that uses it cannot be stepped over. */
  readonly isUnskippable: boolean;
  /** One of gcc's, which MSVC lacks and the built-in headers need. A project's conditions do not see it. */
  readonly isStandIn?: boolean;
}

/** What is known of a name: its definition, if any, and the assumptions under which that holds. */
export interface Binding {
  readonly macro: Macro | undefined;
  readonly assumed: readonly Assumption[];
}

/** Matches `__COUNTER__`, or the piece with which `##` would start to paste that name together. */
export const MAY_COUNT = /__COUNTER__|\b(?:__|_?_CO?U?N?T?E?R?_{0,2}|_\s*(?:,|##)\s*_)\s*(?:[,)]|##|$)/;

/** Reads the operands of a `#define`. */
export function parseMacro(operands: readonly Token[]): Macro | undefined {
  const [name, opener] = operands;
  if (name?.kind !== "word") return undefined;
  let parameters: string[] | undefined;
  let variadic = false;
  let bodyStart = 1;
  if (opener?.text === "(" && !opener.spaceBefore) {
    const close = operands.findIndex((token) => token.text === ")");
    if (close < 0) return undefined;
    const list = operands.slice(2, close);
    parameters = list.filter((token) => token.kind === "word").map((token) => token.text);
    variadic = list.at(-1)?.text === "...";
    if (variadic && list.at(-2)?.kind !== "word") parameters.push("__VA_ARGS__");
    bodyStart = close + 1;
  }
  const body = operands.slice(bodyStart);
  const depth = body.reduce((sum, { text }) => sum + depthChange(text, "{", "}"), 0);
  const spelling = spell(operands);
  const isUnskippable = depth !== 0 || /pragma\w*\s*\(\s*"?pack\b/i.test(spelling) || MAY_COUNT.test(spelling);
  return { name: name.text, parameters, variadic, body, spelling, isUnskippable };
}

export function sameBinding(a: Binding | undefined, b: Binding | undefined): boolean {
  if (a === b) return true;
  if (!a || !b || a.macro?.spelling !== b.macro?.spelling || a.assumed.length !== b.assumed.length) return false;
  if (a.macro?.isStandIn !== b.macro?.isStandIn) return false;
  return a.assumed.every(
    ({ macro, value }, index) => macro === b.assumed[index]?.macro && value === b.assumed[index]?.value,
  );
}
