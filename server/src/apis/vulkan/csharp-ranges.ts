import type { Call, Expression } from "../../index/summary";
import type { FunctionCode } from "../../link/blocks/function-code";
import type { Source, Span } from "../../model/source";
import { scanText } from "../../workspace/text-scan";
import type { PushRange } from "./ranges";

/** `new PushConstantRange { Size = 64 }`, and `PushConstantRange range = new() { ... }`. */
const INITIALISED =
  /\b(?:new\s+(?:Vk)?PushConstantRange|(?:Vk)?PushConstantRange\s+\w+\s*=\s*new(?:\s+(?:Vk)?PushConstantRange)?)\s*(?:\(\s*\)\s*)?\{[^{}]*\}/g;

/** `new PushConstantRange(stages, 0, 64)`. Arguments with names may come in any order, and are not followed. */
const CONSTRUCTED = /\bnew\s+(?:Vk)?PushConstantRange\s*\((?=[^;:{}]+[;}])(?!\s*\))/g;
const OTHER_USE = /\b(?:Vk)?PushConstantRange\b(?!\s*\*)/;
const SETS_MEMBER = /\.(?:[sS]ize|[oO]ffset)\s*[-+*]?=[^=]/;

/** The push-constant ranges of a C# file. Undefined if it makes one in another way, or may set a size later. */
export function csharpRangesIn(source: Source, functions: () => readonly FunctionCode[]): PushRange[] | undefined {
  const { code } = scanText(source);
  if (!/PushConstantRange\b/.test(code)) return [];
  const rest = code.replace(INITIALISED, "").replace(/\b(Vk)?PushConstantRange(?=\s+\w+\s*=\s*new\s+\w*Range)/g, "");
  if (OTHER_USE.test(rest.replace(CONSTRUCTED, "")) || SETS_MEMBER.test(rest)) return undefined;

  const calls = functions().flatMap((fn) =>
    fn.expressions.filter(isCall).map(({ name, place, args }) => ({
      name,
      span: { ...place, file: source.file },
      numbers: args.map((each) => fn.numberOf(each)),
    })),
  );
  const rangeOf = (offset: number | undefined, size: number | undefined, span: Span | undefined) =>
    offset !== undefined && size && span ? { end: offset + size, span } : undefined;
  const constructed = Array.from(code.matchAll(CONSTRUCTED), ({ index }) => {
    const call = calls.find(({ name, span }) => name.endsWith("PushConstantRange") && span.offset === index);
    return rangeOf(call?.numbers[1], call?.numbers[2], call?.span);
  });
  // A summary hands each setting of a library's type to an unknown call, at the place of the setting's name.
  const initialised = Array.from(code.matchAll(INITIALISED), ({ 0: text, index }) => {
    const [offsetAt, sizeAt] = [text.search(/\b[oO]ffset\s*=/), text.search(/\b[sS]ize\s*=/)];
    const [offset, size] = [offsetAt, sizeAt].map((at) => calls.find(({ span }) => span.offset === index + at));
    return rangeOf(offsetAt < 0 ? 0 : offset?.numbers[0], sizeAt < 0 ? undefined : size?.numbers[0], size?.span);
  });
  const ranges = [...constructed, ...initialised];
  return ranges.every((range) => range !== undefined) ? ranges : undefined;
}

function isCall(expression: Expression): expression is Call {
  return expression.kind === "call";
}
