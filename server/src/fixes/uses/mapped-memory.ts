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

/** Whether a function with no definition takes a record's size to make a buffer for it. */
export function makesBuffer(name: string, value: Value, { search }: Frame): boolean {
  return search.change.isForShader === true && value.kind === "size" && /(create|make|alloc)\w*buffer/i.test(name);
}
