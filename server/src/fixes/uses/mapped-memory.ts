import type { Node } from "../../flow/code";
import type { Frame } from "./search";
import type { Value } from "./values";

/**
 * Hosts of shaders fill buffers through pointers that a library of theirs has mapped, out of sight. Only the names show
 * that, so they count only for a record that is a shader's twin, and only where nothing else is known of the memory.
 */

export function isMappedMemory(node: Node | undefined, value: Value, { search, file }: Frame): boolean {
  if (!search.change.isForShader || !node || value.kind !== "other") return false;
  return file.tokens
    .slice(node.at, node.end)
    .some(({ text }) => /^(p_?)?mapped|Mapped|_mapped|^glMap(Named)?Buffer/.test(text));
}

/** Whether a function with no definition takes a record's size to make or map a buffer for it, or fills that. */
export function makesBuffer(name: string, value: Value, { search }: Frame): boolean {
  if (!search.change.isForShader) return false;
  if (value.kind === "typed") return name === "UpdateSubresource";
  return (
    value.kind === "size" &&
    /(create|make|alloc)\w*buffer|^vkMapMemory$|_BUFFER_DESC$|(DescriptorBufferInfo|PushConstantRange)$/i.test(name)
  );
}

/** Whether a record's size goes into an API's description of a buffer, as in `desc.ByteWidth = sizeof(T)`. */
export function describesBuffer(target: Node, value: Value, { search, file }: Frame): boolean {
  if (!search.change.isForShader || target.kind !== "member" || value.kind !== "size") return false;
  if (target.name.name === "size")
    return file.tokens.slice(target.at, target.end).some(({ text }) => /range|push|buffer/i.test(text));
  return /^(ByteWidth|StructureByteStride|SizeInBytes|range)$/.test(target.name.name);
}

/** Whether an operation is a half of `(size + 255) & ~255`, which rounds a size up as constant buffers need. */
export function roundsUp(operator: string, other: Value, { search }: Frame): boolean {
  if (!search.change.isForShader) return false;
  if (operator === "+") return other.kind === "number" && other.least === other.most && [15, 255].includes(other.most);
  return (
    operator === "&" &&
    (other.kind === "other" || (other.kind === "number" && (other.least < 0 || other.most > 0xffff)))
  );
}
