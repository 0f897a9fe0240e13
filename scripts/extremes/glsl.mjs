// Each entry makes the files of a project in which a host pushes a struct `S` to a shader.
import { DEEP, nested, randomBytes, randomWords, times } from "./texts.mjs";

const project = (shader, host = "struct S { float a; float b; };") => ({
  "odd.comp": `#version 460\n${shader}\nvoid main() { use(a, b); }`,
  "odd.cpp": `#include <vulkan/vulkan.h>\n${host}
    void f(VkCommandBuffer c, VkPipelineLayout l, S s) { load("odd.comp.spv"); vkCmdPushConstants(c, l, 0, 0, sizeof s, &s); }`,
});
const block = (members, before = "") => project(`${before}\nlayout(push_constant) uniform S { ${members} };`);

const INPUTS = {
  "random bytes": () => project(`uniform B {${randomBytes(1e6).toString("latin1").replaceAll("#", "")}`),
  "random tokens": () =>
    project(randomWords(200_000, "struct uniform buffer layout S a b float const { } ( ) [ ] ; , = 1 std140 offset")),
  "nested brackets in a length": () => block(`float a[${nested("(", "1", ")")}]; float b;`),
  "20,000 dimensions": () => block(`float a${"[1]".repeat(DEEP)}; float b;`),
  "an array past 4 GiB": () => block("mat4 a[2000000000][2000000000]; float b;"),
  "a chain of structs": () =>
    block(`R${DEEP} a; float b;`, `struct R0 { float a; }; ${times(DEEP, (n) => `struct R${n + 1} { R${n} a; };`)}`),
  "structs that double": () =>
    block("R28 a; float b;", `struct R0 { float a; }; ${times(28, (n) => `struct R${n + 1} { R${n} a, b; };`)}`),
  "a chain of constants": () =>
    block(`float a[C${DEEP}]; float b;`, `const int C0 = 1; ${times(DEEP, (n) => `const int C${n + 1} = C${n};`)}`),
  "5,000 members": () =>
    project(
      `layout(push_constant) uniform S { ${times(5000, (n) => `vec3 m${n};`)} };`,
      `struct S { ${times(5000, (n) => `float m${n}[3];`)} };`,
    ),
  "2,000 blocks": () => project(times(2000, (n) => `layout(binding = ${n}) uniform B${n} { float a; vec2 b; } v${n};`)),
  "2,000 conditional blocks": () => project(times(2000, (n) => `#ifdef M${n}\nuniform B${n} { float a; };\n#endif`)),
};

export const GLSL = Object.fromEntries(Object.entries(INPUTS).map(([name, files]) => [`GLSL: ${name}`, files]));
