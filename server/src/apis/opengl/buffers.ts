import type { Call, Expression } from "../../index/summary";
import type { BufferStep } from "../../link/blocks/buffers";
import type { FunctionCode } from "../../link/blocks/function-code";

/** How OpenGL's calls make a buffer, fill it and bind a part of it. Most mean the buffer that was last bound. */
export function openglBufferSteps(code: FunctionCode): BufferStep[] {
  const calls = code.expressions.filter((each) => each.kind === "call").sort((a, b) => a.place.offset - b.place.offset);
  let bound: Expression | undefined;
  return calls.flatMap((call): BufferStep | BufferStep[] => {
    const { args, place } = call;
    const name = nameOf(call);
    const objects = [name.startsWith("Named") ? args[0] : bound];
    if (/^BindBuffer(Base|Range)?$/.test(name)) bound = args[name === "BindBuffer" ? 1 : 2];
    if (name === "BindBufferRange" && args.length === 5)
      return { kind: "range", objects: [bound], sizes: code.numberOf(args[3]) === 0 ? args.slice(4) : [], place };
    if (/^(Named)?Buffer(Data|Storage)$/.test(name))
      return { kind: "buffer", objects, sizes: args.length === 4 ? args.slice(1, 2) : [], place };
    if (/^(Named)?BufferSubData$/.test(name) && args.length === 4)
      return { kind: "fill", objects, data: args[3], sizes: args.slice(2, 3), place };
    return [];
  });
}

/** A loader makes each function's name a macro for a pointer of its own. */
function nameOf({ name, writtenAs = name }: Call): string {
  return writtenAs.replace(/^gl|(ARB|EXT)$/g, "");
}
