import { describe, expect, test } from "vitest";
import { check, findings, twins } from "../support/project";
import { project, push, shader, unchecked, uniform } from "../support/shaders";

describe("push constants", () => {
  const pushed = (offset, size = "sizeof s") => `S s; vkCmdPushConstants(c, l, 0, ${offset}, ${size}, &s);`;
  const S = "struct S { vec4 tint; float gain; };";
  const [WHOLE, LATE] = [push("vec4 tint; float gain;"), push("layout(offset = 64) vec4 tint; float gain;")];

  test("a struct lies where it is pushed", () => {
    expect(findings(project(S, LATE, pushed(64)))).toEqual([]);
    expect(findings(project(S, LATE, pushed(0)))).toEqual(["error layout-mismatch S.tint"]);
    expect(findings(project(S, LATE, pushed("offset()")))).toEqual([]);
  });

  test("a message on such a struct says where its offsets count from", () => {
    const [{ message }] = check(project("struct S { float gain; vec4 tint; };", LATE, pushed(64))).findings;
    expect(message).toContain("These offsets count from byte 64 of the block");
  });

  test("a struct may fill the start or the end of a block, beside another push", () => {
    const other = (offset) => `mat4 m; vkCmdPushConstants(c, l, 0, ${offset}, 64, &m);`;
    expect(twins(project(S, push("mat4 m; vec4 tint; float gain;"), pushed(64) + other(0)))).toEqual(["S ~ P: agree"]);
    expect(twins(project(S, push("vec4 tint; float gain; mat4 m;"), pushed(0) + other(32)))).toEqual(["S ~ P: agree"]);
  });

  test("a push that stops short is reported, unless another brings the rest", () => {
    expect(check(project(S, WHOLE, pushed(0, "sizeof(vec4)"))).findings[0].message).toContain("pushes 16 bytes");
    expect(findings(project(S, WHOLE, `${pushed(0, "16")} vkCmdPushConstants(c, l, 0, 16, 4, mapped);`))).toEqual([]);
  });

  const MAKER = `VkPushConstantRange rangeOf(uint32_t size, uint32_t offset = 0) {
    VkPushConstantRange r{}; r.offset = offset; r.size = size; return r; }`;

  test.each([
    "VkPushConstantRange r{1, 0, SIZE};",
    "VkPushConstantRange r = {.stageFlags = 1, .size = SIZE};",
    "VkPushConstantRange r[2] = {{1, 0, 4}, {2, 0, SIZE}};",
    "std::vector<VkPushConstantRange> r = {rangeOf(SIZE)};",
    "VkPushConstantRange r = rangeOf(SIZE - 4, 4);",
    "auto r = vk::PushConstantRange().setOffset(0).setSize(SIZE);",
    "vk::PushConstantRange r(stages, 0, SIZE);",
  ])("%s is held against the block", (range) => {
    const withSize = (size) => findings(project(S + MAKER, WHOLE, pushed(0) + range.replace("SIZE", size)));
    expect([withSize("sizeof(S)"), withSize("16"), withSize("reflected()")]).toEqual([
      [],
      ["error argument-mismatch"],
      [],
    ]);
  });

  test("a range may be made in another file, or be set later", () => {
    const short = `${pushed(0)} VkPushConstantRange r{1, 0, 4};`;
    const elsewhere = "#include <vulkan/vulkan.h>\nvoid layoutOf(uint32_t size) { VkPushConstantRange r{1, 0, size}; }";
    expect(findings({ ...project(S, WHOLE, short), "layouts.cpp": elsewhere })).toEqual([]);
    expect(findings(project(S, WHOLE, `${short} r.size = sizeof(S);`))).toEqual([]);
    expect(findings(project(S, WHOLE, `${short} r.size += 16;`))).toEqual([]);
  });
});

describe("OpenGL", () => {
  const files = (layout, body) => ({
    "a.c": `#include <GL/gl.h>\ntypedef struct { float tint[4]; float gain; } S; void f(S *s) { load("a.frag"); ${body} }`,
    "a.frag": shader(`${layout} uniform U { vec4 tint; float gain; };`),
  });

  test("a buffer that has the size of a pointer is too short", () => {
    const upload = (size) => `glBufferData(GL_UNIFORM_BUFFER, ${size}, s, 0);`;
    expect(findings(files("layout(std140)", upload("sizeof *s")))).toEqual([]);
    expect(findings(files("layout(std140)", upload("sizeof s")))).toEqual(["error argument-mismatch"]);
  });

  test("a host that asks the driver for offsets may leave them to it", () => {
    const body = "glGetActiveUniformsiv(0, 1, 0, GL_UNIFORM_OFFSET, 0); malloc(sizeof(S));";
    expect(findings(files("", body))).toEqual([]);
    expect(unchecked(files("", body))).toEqual(["U: the driver chooses the block's offsets"]);
  });
});

describe("buffers", () => {
  const TYPES = `struct Part { vec4 tint; }; struct S { Part part; vec4 gain; }; struct Small { float a; };
    struct Buffer { Buffer(); Buffer(int usage, size_t size); void *mapped; void copyTo(const void *data, size_t size); };`;
  const BLOCK = `struct Part { vec4 tint; }; ${uniform("Part part; vec4 gain;")}`;
  const inClass = (members, made, filled) =>
    project(
      `#include <memory>\n#include <vector>\n${TYPES}
      struct App { S s; VkDevice device; ${members} void make() { ${made} } void fill(int i) { ${filled} } };`,
      BLOCK,
      "",
    );
  const COPY = (to) => `memcpy(${to}, &s, sizeof(S));`;
  const RAW = "VkBuffer buffer; VkDeviceMemory memory; void *mapped;";
  const MAP = "vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);";

  test.each([
    [
      RAW,
      `VkBufferCreateInfo info{}; info.size = SIZE; vkCreateBuffer(device, &info, 0, &buffer);
       vkBindBufferMemory(device, buffer, memory, 0); ${MAP}`,
      COPY("mapped"),
    ],
    [RAW, `VkDeviceSize size = SIZE; createBuffer(size, 16, buffer, memory); ${MAP}`, COPY("mapped")],
    [RAW, `createBuffer(64, buffer, memory); ${MAP} VkDescriptorBufferInfo d{buffer, 0, SIZE};`, COPY("mapped")],
    [
      RAW,
      `createBuffer(64, buffer, memory); ${MAP} VkDescriptorBufferInfo d{}; d.buffer = buffer; d.range = SIZE;`,
      COPY("mapped"),
    ],
    ["Buffer ubos[2];", "for (auto &each : ubos) createBuffer(16, &each, SIZE);", COPY("ubos[i].mapped")],
    ["std::unique_ptr<Buffer> ubo;", "ubo = std::make_unique<Buffer>(16, SIZE);", "ubo->copyTo(&s, sizeof s);"],
    ["Buffer ubo;", "createBuffer(16, &ubo, sizeof(S));", "memcpy(ubo.mapped, &s, SIZE);"],
    [
      "unsigned id;",
      "glBindBuffer(1, id); glBufferData(1, SIZE, 0, 0);",
      "glBindBuffer(1, id); glBufferSubData(1, 0, sizeof s, &s);",
    ],
    ["unsigned id;", "glBindBufferRange(1, 0, id, 0, SIZE);", "glNamedBufferSubData(id, 0, sizeof s, &s);"],
  ])("%s %s %s", (members, made, filled) => {
    const withSize = (size) => findings(inClass(members, made.replace(/\bSIZE/, size), filled.replace("SIZE", size)));
    expect([withSize("sizeof(S)"), withSize("sizeof(Small)")]).toEqual([[], ["error argument-mismatch"]]);
  });

  test("the message names the type whose size was taken", () => {
    const files = inClass("Buffer ubo;", "createBuffer(16, &ubo, sizeof(Small));", COPY("ubo.mapped"));
    expect(check(files).findings[0].message).toMatch(
      /makes a buffer of 4 bytes, the size of 'Small', for 'S' on .* The shader reads 'gain', which ends at 32/,
    );
  });

  test.each([
    ["another buffer is small", "createBuffer(device, &uboB, sizeof(Small));", COPY("uboA.mapped")],
    ["a wrapper takes a count", "createBuffer(&uboA, sizeof(Part), 2);", COPY("uboA.mapped")],
    ["it is made again", "createBuffer(&uboA, sizeof(Small)); createBuffer(&uboA, grown());", COPY("uboA.mapped")],
    ["only the head is copied", "createBuffer(&uboA, sizeof(S));", "memcpy(uboA.mapped, &s, sizeof(Part));"],
    ["the start is copied too", "", `memcpy(uboB.mapped, &s, sizeof(Small)); ${COPY("uboA.mapped")}`],
    ["it is cut down on the host", "upload(sizeof(S));", "Small t; memcpy(&t, &s, sizeof t);"],
  ])("nothing is reported where %s", (_, made, filled) => {
    expect(findings(inClass("Buffer uboA, uboB;", made, filled))).toEqual([]);
  });
});

test.each([
  "PushConstantRange range = new() { Offset = 0, Size = SIZE };",
  "var range = new PushConstantRange(ShaderStageFlags.ComputeBit, 0, SIZE);",
])("C# gives Silk.NET %s", (range) => {
  const withSize = (size, later = "") =>
    findings({
      "a.comp": shader(push("vec4 tint; float gain;")),
      "Pass.cs": `using System.Numerics; using Silk.NET.Vulkan;
        struct Constants { public Vector4 Tint; public float Gain; }
        unsafe class Pass {
          void Make() { Load("a.comp.spv"); ${range.replace("SIZE", size)} ${later} }
          void Run(Vk vk, CommandBuffer c, PipelineLayout l, Constants s) {
            vk.CmdPushConstants(c, l, 0, 0, (uint)sizeof(Constants), &s);
          }
        }`,
    });
  expect([withSize("(uint)sizeof(Constants)"), withSize("16"), withSize("16", "range.Size += 4;")]).toEqual([
    [],
    ["error argument-mismatch"],
    [],
  ]);
});
