import { type Routine, routinesIn } from "../../flow/routines";
import { ifCertain } from "../../model/certainty";
import type { Source, Span } from "../../model/source";
import { findOutsideBrackets, insideBrackets, spell, splitAtCommas, type Token } from "../../model/token";
import { LocalScope } from "../../semantics/scopes";
import type { View } from "../../workspace/view";
import { DESCRIBES, type Described, slotOf } from "./descriptions";

const sizeOf = (type: string): string => `sizeof(${type})`;

/** The strides and the counts of root constants that a file's functions state. Summaries have no places for these, so tokens are read. */
export function describedIn(source: Source, view: View): Described[] {
  return routinesIn(source, view)
    .filter(({ text }) => DESCRIBES.test(text))
    .flatMap(describedBy);
}

function describedBy({ parsed, view, scope }: Routine): Described[] {
  if (!parsed) return [];
  const { body } = parsed;
  const { tokens } = body;
  const numberOf = (some: readonly Token[] | undefined): number | undefined => {
    const at = some?.[0] ? tokens.indexOf(some[0]) : -1;
    return some && at >= 0 ? ifCertain(() => view.semantics.count(some, new LocalScope(scope, body, at))) : undefined;
  };
  const valueAfter = (at: number): Token[] => {
    const end = findOutsideBrackets(tokens, at + 2, ({ text }) => /^[;,})]$/.test(text));
    return tokens[at + 1]?.text === "=" ? tokens.slice(at + 2, end) : [];
  };
  /** `x.Constants.ShaderRegister = 0`, for the `x.Constants.` in front of a token. */
  const besides = (at: number, member: string): Token[][] =>
    tokens.flatMap(({ text }, other) =>
      text === member && objectBefore(tokens, other) === objectBefore(tokens, at) ? [valueAfter(other)] : [],
    );
  const stated = (kind: Described["kind"], value: readonly Token[], slot?: string): Described[] => {
    const span = spanOver(value);
    return span ? [{ kind, value: numberOf(value), span, slot, sizeOf }] : [];
  };
  return tokens.flatMap(({ text }, at) => {
    if (text === "StructureByteStride") return stated("stride", valueAfter(at));
    if (text === "Num32BitValues") {
      const [registers, spaces] = [besides(at, "ShaderRegister"), besides(at, "RegisterSpace")];
      const space = spaces.length === 0 ? 0 : numberOf(spaces[0]);
      const slot = registers.length === 1 && spaces.length < 2 ? slotOf(numberOf(registers[0]), space) : undefined;
      return stated("root constants", valueAfter(at), slot);
    }
    if (text !== "InitAsConstants" || tokens[at + 1]?.text !== "(") return [];
    const [count = [], register, space] = splitAtCommas(insideBrackets(tokens, at + 1));
    // Other libraries have a method of this name with the arguments in another order, and no space.
    const isOfD3dx =
      /^(\.|->)$/.test(tokens[at - 1]?.text ?? "") &&
      parsed.body.tokens.some(({ text }) => text.startsWith("CD3DX12_ROOT_PARAMETER"));
    return stated(
      "root constants",
      count,
      isOfD3dx ? slotOf(numberOf(register), space ? numberOf(space) : 0) : undefined,
    );
  });
}

/** The text from the start of a statement to a member's name. */
function objectBefore(tokens: readonly Token[], at: number): string {
  let start = at;
  while (start > 0 && !/^[;{},]$/.test(tokens[start - 1]?.text ?? "")) start--;
  return spell(tokens.slice(start, at));
}

/** Undefined unless the text is written in one stretch. */
function spanOver(tokens: readonly Token[]): Span | undefined {
  const [first, last] = [tokens[0]?.span, tokens.at(-1)?.span];
  if (!first || !last || first.file !== last.file || last.offset < first.offset) return undefined;
  const end = last.offset + last.length;
  // The span of a macro's call is only its name.
  const brackets = /^\s*\((?:[^()]|\([^()]*\))*\)/.exec(first.file.text.slice(end, end + 400))?.[0] ?? "";
  return { ...first, length: end + brackets.length - first.offset };
}
