import { describe, expect, test } from "vitest";
import { layout, sizes } from "../support/project";

// Each number is clang 19's, with the library's real headers.
const holding = (head, type, target = "x86_64-linux", options = {}) =>
  sizes(`${head}\nstruct S { char tag; ${type} value; };`, { file: "a.cpp", target, ...options }).S;

const assumedBy = (text, target = "x86_64-linux") =>
  layout({ "a.cpp": text }, { targets: [target] }).layouts.find(({ name }) => name === "S").assumed;

describe("glm", () => {
  const GLM = "#include <glm/glm.hpp>";
  const ALIGNED = "#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\n";

  test.each([
    [GLM, "glm::vec3", "x86_64-linux", "16/4"],
    [GLM, "glm::dmat3x2", "i386-linux", "52/4"],
    ['#include "../third_party/glm/gtc/quaternion.hpp"\nusing namespace glm;', "quat", "aarch64-macos", "20/4"],
    [ALIGNED + GLM, "glm::mat3", "x86_64-linux", "40/4"],
    [ALIGNED + GLM, "glm::mat3", "x86_64-windows", "64/16"],
    [`${ALIGNED}#define GLM_FORCE_INTRINSICS\n${GLM}`, "glm::vec3", "x86_64-linux", "32/16"],
    [`${GLM}\n${ALIGNED}#include <glm/ext.hpp>`, "glm::vec3", "x86_64-windows", "16/4"],
  ])("%s: %s on %s", (head, type, target, size) => expect(holding(head, type, target)).toBe(size));

  test("an aligned vector of 32 bytes differs between releases", () =>
    expect(holding(ALIGNED + GLM, "glm::dvec4", "x86_64-windows")).toMatch(/differently/));

  test("the layout says that it rests on glm's macro", () =>
    expect(assumedBy(`${GLM}\nstruct S { glm::vec4 v; };`)).toEqual([
      "GLM_FORCE_DEFAULT_ALIGNED_GENTYPES is not defined",
    ]));

  test("a copy in the project wins, and is not filled in", () => {
    const others = { "lib/glm/glm.hpp": "namespace glm { struct vec3 { double x, y, z; }; }" };
    expect(holding(GLM, "glm::vec3", "x86_64-linux", { others })).toBe("32/8");
    expect(holding(GLM, "glm::vec4", "x86_64-linux", { others })).toMatch(/unknown type/);
  });
});

describe("Vulkan, OpenGL and sockets", () => {
  test.each([
    ["vulkan/vulkan.h", "VkBuffer", "i386-linux", "12/4"],
    ["vulkan/vulkan.h", "VkDevice", "i386-windows", "8/4"],
    ["volk.h", "VkDrawIndexedIndirectCommand", "x86_64-linux", "24/4"],
    ["vulkan/vulkan.hpp", "vk::Extent3D", "x86_64-linux", "16/4"],
    ["glad/gl.h", "GLuint64", "x86_64-windows", "16/8"],
    ["netinet/in.h", "struct sockaddr_in6", "aarch64-macos", "32/4"],
    ["winsock2.h", "SOCKADDR_STORAGE", "i386-windows", "136/8"],
  ])("<%s>: %s on %s", (header, type, target, size) =>
    expect(holding(`#include <${header}>`, type, target)).toBe(size),
  );

  test("the project's own definition wins, and a mere announcement does not", () => {
    expect(holding("#include <stdio.h>\ntypedef short GLuint;", "GLuint")).toBe("4/2");
    expect(holding("struct sockaddr_in;\n#include <netinet/in.h>", "sockaddr_in")).toBe("20/4");
  });

  test("a header that is included under #pragma pack leaves its structs unresolved", () =>
    expect(holding("#pragma pack(1)\n#include <netinet/in.h>\n#pragma pack()", "sockaddr_in")).toMatch(/pragma pack/));

  test("a file that includes nothing has none of them", () =>
    expect(holding("", "VkBuffer")).toBe("unknown type 'VkBuffer'"));
});
