import { isIdentifier } from "../../languages/csharp/words";
import type { Token } from "../../model/token";
import type { Instance } from "../../semantics/csharp/types";

/** What the code that uses a struct does with it, where a fix would break that. */

function anyUseOf(word: string, type: Instance, test: (tokens: readonly Token[], at: number) => boolean): boolean {
  const { compilation } = type.definition;
  return compilation.input
    .files()
    .filter(({ text }) => text.includes(word))
    .map((file) => compilation.outline(file).tokens)
    .some((tokens) => tokens.some(({ text }, at) => text === word && test(tokens, at)));
}

/** After `S s; s.A = 1;` the variable counts as assigned only if every field is, so a new one would not compile. */
export function isFilledByField(type: Instance): boolean {
  return anyUseOf(type.definition.parts[0].name.text, type, (tokens, at) => {
    const [before, name, after] = [tokens[at - 1]?.text ?? "", tokens[at + 1], tokens[at + 2]?.text ?? ""];
    const isUnassigned = before === "out" || (/^[{};:.]$/.test(before) && /^[;,]$/.test(after));
    if (!isUnassigned || !isIdentifier(name)) return false;
    const next = tokens.findIndex(({ text }, index) => index > at + 1 && text === name?.text);
    return next >= 0 && tokens[next + 1]?.text === "." && tokens[next + 3]?.text === "=";
  });
}

/** The marshaller throws on an array that is shorter than its `SizeConst`. */
export function isAssigned(member: string, type: Instance): boolean {
  return anyUseOf(member, type, (tokens, at) => tokens[at + 1]?.text === "=");
}
