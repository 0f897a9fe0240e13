import type { Call, Expression } from "../../index/summary";
import { type BufferStep, valuesOfMember } from "../../link/blocks/buffers";
import type { FunctionCode } from "../../link/blocks/function-code";

/** How Vulkan's calls, and those of its memory allocator, make a buffer, map it and describe it to a shader. */
export function vulkanBufferSteps(code: FunctionCode): BufferStep[] {
  return code.expressions.flatMap((each): BufferStep | BufferStep[] => {
    if (each.kind === "call") return stepOf(each, code) ?? [];
    if (each.kind === "assignment" && each.target.kind === "member" && each.target.name === "range")
      return assignedRangeOf(each.target.object, code);
    if (each.kind !== "construction") return [];
    const type = code.typeOf(each);
    if (each.args.length === 0 || !("name" in type) || !type.name.endsWith("DescriptorBufferInfo")) return [];
    const [buffer, offset, size] = each.args;
    const sizes = size && code.numberOf(offset) === 0 ? [size] : [];
    return { kind: "range", objects: [buffer], sizes, place: each.place };
  });
}

function stepOf({ name, writtenAs = name, args, place }: Call, code: FunctionCode): BufferStep | undefined {
  switch (writtenAs) {
    case "vkCreateBuffer":
      return { kind: "buffer", objects: [args[3]], sizes: valuesOfMember(args[1], "size", code), place };
    case "vmaCreateBuffer":
      return { kind: "buffer", objects: args.slice(3), sizes: valuesOfMember(args[1], "size", code), place };
    case "vkBindBufferMemory":
      return { kind: "same", objects: [args[1], args[2]] };
    case "vkMapMemory":
      return code.numberOf(args[2]) === 0 ? { kind: "same", objects: [args[1], args[5]] } : undefined;
    case "vmaMapMemory":
      return { kind: "same", objects: [args[1], args[2]] };
    case "vkCmdUpdateBuffer":
      return { kind: "fill", objects: [args[1]], data: args[4], sizes: args.slice(3, 4), place };
    default:
      return undefined;
  }
}

/** A variable may describe several buffers in turn, and each then counts with its largest range. */
function assignedRangeOf(info: Expression, code: FunctionCode): BufferStep[] {
  const isAtStart = valuesOfMember(info, "offset", code).every((offset) => code.numberOf(offset) === 0);
  const sizes = isAtStart ? valuesOfMember(info, "range", code) : [];
  // An assignment has no place of its own.
  const { place } = code.fn;
  return valuesOfMember(info, "buffer", code).map((buffer) => ({ kind: "range", objects: [buffer], sizes, place }));
}
