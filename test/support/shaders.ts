import { check } from "./project";

/** A shader that uses every member of its declarations, unless `uses` names some. */
export const shader = (declarations, uses = declarations.match(/\w+(?=(\[\w*\])?;)/g).join(", ")) =>
  `#version 450\n${declarations}\nvoid main() { use(${uses}); }`;
export const host = (declarations, body = "upload(sizeof(S));", name = "a.comp.spv") =>
  `#include <cstdint>\n#include <glm/glm.hpp>\n#include <vulkan/vulkan.h>\nusing namespace glm;\n${declarations}
  void run(VkCommandBuffer c, VkPipelineLayout l, void *mapped) { load("${name}"); ${body} }`;
export const uniform = (members) => `layout(set = 0, binding = 0) uniform U { ${members} };`;
export const push = (members) => `layout(push_constant) uniform P { ${members} };`;
export const project = (ours, theirs, body = undefined) => ({ "a.cpp": host(ours, body), "a.comp": shader(theirs) });
export const versus = (ours, theirs) => project(`struct S { ${ours} };`, uniform(theirs));
export const unchecked = (files) => check(files).unchecked.map(({ name, reason }) => `${name}: ${reason}`);
