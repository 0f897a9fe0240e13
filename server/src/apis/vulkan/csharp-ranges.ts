import type { Call, Expression } from "../../index/summary";
import type { FunctionCode } from "../../link/blocks/function-code";
import type { Source } from "../../model/source";
import { scanText } from "../../workspace/text-scan";
import type { PushRange } from "./ranges";

/** `new PushConstantRange { Size = 64 }`, and `PushConstantRange range = new() { ... }`. */
const INITIALISED =
  /\b(?:new\s+(?:Vk)?PushConstantRange|(?:Vk)?PushConstantRange\s+\w+\s*=\s*new(?:\s+(?:Vk)?PushConstantRange)?)\s*(?:\(\s*\)\s*)?\{[^{}]*\}/g;

/** The push-constant ranges of a C# file. Undefined if it makes one in another way, or sets a size later. */
export function csharpRangesIn(source: Source, functions: () => readonly FunctionCode[]): PushRange[] | undefined {
  const { code } = scanText(source);
  const made = [...code.matchAll(INITIALISED)];
  if (/\b(?:Vk)?PushConstantRange\b(?!\s*\*)|\.(?:[sS]ize|[oO]ffset)\s*[-+*]?=[^=]/.test(code.replace(INITIALISED, "")))
    return /PushConstantRange\b/.test(code) ? undefined : [];

  // A summary hands each setting of a library's type to an unknown call, at the place of the setting's name.
  const settings = (made.length > 0 ? functions() : []).flatMap((fn) =>
    fn.expressions.filter(isCall).map(({ place, args }) => ({ place, value: fn.numberOf(args[0]) })),
  );
  const ranges = made.map(({ 0: text, index }) => {
    const settingOf = (name: RegExp) => {
      const at = text.search(name);
      return at < 0 ? { value: 0 } : settings.find(({ place }) => place.offset === index + at);
    };
    const [offset, size] = [settingOf(/\b[oO]ffset\s*=/), settingOf(/\b[sS]ize\s*=/)];
    if (offset?.value === undefined || !size?.value || !("place" in size)) return undefined;
    return { end: offset.value + size.value, span: { ...size.place, file: source.file } };
  });
  return ranges.every((range) => range !== undefined) ? ranges : undefined;
}

function isCall(expression: Expression): expression is Call {
  return expression.kind === "call";
}
