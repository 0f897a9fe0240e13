// Seeded random GLSL structs and blocks that use every feature of layout which glslang accepts.
import { randomSource } from "./random-records.mjs";

const EXTENSIONS = "scalar_block_layout shader_explicit_arithmetic_types shader_8bit_storage shader_16bit_storage"
  .split(" ")
  .map((name) => `#extension GL_EXT_${name} : require`);

/** A scalar's name, the prefix of its vectors, and whether it has matrices. */
const CORE_SCALARS = [
  ["float", "", true],
  ["float", "", true],
  ["int", "i"],
  ["uint", "u"],
  ["bool", "b"],
  ["double", "d", true],
];
const SIZED_SCALARS = [
  ["float16_t", "f16", true],
  ["uint8_t", "u8"],
  ["int16_t", "i16"],
  ["uint64_t", "u64"],
];
/** No type aligns to more than this, unless `align` asks for it. */
const MOST_ALIGN = 32;
const MOST_NESTED_BYTES = 3000;

/**
 * One compute shader with `count` blocks. Under Vulkan each struct also has a probe for each packing, a block in which
 * the offset of an array of it is its alignment, and the stride its size.
 */
export function randomShader(seed, count, isVulkan) {
  const { below, chance, pick } = randomSource(seed);
  const packings = isVulkan ? ["std140", "std430", "scalar"] : ["std140", "std430"];
  const scalars = isVulkan ? [...CORE_SCALARS, ...SIZED_SCALARS] : CORE_SCALARS;
  const lines = ["#version 460", ...(isVulkan ? [...EXTENSIONS, "#extension GL_EXT_buffer_reference : require"] : [])];
  lines.push(
    "layout(local_size_x = 3, local_size_y = 2) in;",
    "const int THREE = 3;",
    "const uvec2 PAIR = uvec2(1, 2);",
  );
  if (isVulkan) lines.push("layout(buffer_reference) buffer Link { int value; };");
  const structs = [];

  /** With `most`, a size that it cannot exceed. */
  const randomType = () => {
    if (structs.length > 0 && chance(0.2)) {
      const struct = pick(structs);
      if (struct.most < MOST_NESTED_BYTES) return struct;
    }
    if (isVulkan && chance(0.03)) return { name: "Link", most: 16 };
    const [scalar, prefix, hasMatrices] = pick(scalars);
    if (hasMatrices && chance(0.3)) return { name: `${prefix}mat${2 + below(3)}x${2 + below(3)}`, most: 128 };
    return { name: chance(0.4) ? scalar : `${prefix}vec${2 + below(3)}`, most: 32 };
  };
  const randomBound = () => pick(["1", "2", "3", "4", "THREE", "PAIR.y", "max(THREE - 2, 2)", "gl_WorkGroupSize.x"]);
  const randomMember = (index) => {
    const { name, most } = randomType();
    const bounds = Array.from({ length: pick([0, 0, 0, 0, 1, 1, 2]) }, () => `[${randomBound()}]`);
    const onType = bounds.length > 0 && chance(0.2) ? bounds.pop() : "";
    return {
      text: `${name}${onType} m${index}${bounds.join("")}`,
      most: most * 4 ** (bounds.length + (onType ? 1 : 0)),
    };
  };
  const randomMembers = () => Array.from({ length: 1 + below(7) }, (_, index) => randomMember(index));

  const probes = [];
  let binding = 0;
  for (let index = 0; index < count / 8; index++) {
    const [name, members] = [`S${index}`, randomMembers()];
    lines.push(`struct ${name} { ${members.map(({ text }) => `${text};`).join(" ")} };`);
    structs.push({ name, most: members.reduce((sum, { most }) => sum + most + MOST_ALIGN, 0) });
    for (const packing of isVulkan ? packings : []) {
      const block = `${name}_${packing}`;
      lines.push(
        `layout(${packing}, binding = ${binding++}) buffer ${block} { uint8_t lead; ${name} all[2]; } v${block};`,
      );
      probes.push({ block, struct: name, packing });
    }
  }

  const blocks = [];
  for (let index = 0; index < count; index++) {
    const name = `B${index}`;
    const storage = index === 0 && isVulkan ? "push" : pick(["uniform", "buffer"]);
    const keyword = storage === "buffer" ? "buffer" : "uniform";
    const allowed = isVulkan || storage === "buffer" ? packings : ["std140"];
    if (chance(0.05)) lines.push(`layout(${pick([...allowed, "row_major", "column_major"])}) ${keyword};`);
    // With no packing of its own, an OpenGL block is the driver's to lay out.
    const packing = !isVulkan || chance(0.7) ? pick(allowed) : undefined;
    const qualifiers = [storage === "push" ? "push_constant" : `binding = ${isVulkan ? binding++ : 0}`, packing];
    if (chance(0.2)) qualifiers.push(pick(["row_major", "column_major"]));
    if (packing && chance(0.05)) qualifiers.push(`align = ${2 ** (2 + below(5))}`);
    let most = 0;
    const members = randomMembers().map(({ text, most: own }) => {
      const layout = [];
      if (chance(0.1)) layout.push(pick(["row_major", "column_major"]));
      if (chance(0.08)) layout.push(`offset = ${most + MOST_ALIGN * below(3)}`);
      if (chance(0.08)) layout.push(`align = ${2 ** (1 + below(6))}`);
      most += own + 6 * MOST_ALIGN - (own % MOST_ALIGN);
      return `${layout.length > 0 ? `layout(${layout.join(", ")}) ` : ""}${text};`;
    });
    if (storage === "buffer" && chance(0.3)) members.push(`${randomType().name} rest[];`);
    lines.push(
      `layout(${qualifiers.filter(Boolean).join(", ")}) ${keyword} ${name} { ${members.join(" ")} } v${name};`,
    );
    blocks.push(name);
  }
  return { source: `${lines.join("\n")}\nvoid main() {}\n`, blocks, probes };
}
