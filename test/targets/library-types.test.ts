import { describe, expect, test } from "vitest";
import { check, findings, layout, sizes } from "../support/project";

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
    ["#include <glm.hpp>", "glm::vec3", "x86_64-linux", "16/4"],
    [GLM, "glm::dmat3x2", "i386-linux", "52/4"],
    ['#include "../third_party/glm/gtc/quaternion.hpp"\nusing namespace glm;', "quat", "aarch64-macos", "20/4"],
    [ALIGNED + GLM, "glm::mat3", "x86_64-linux", "40/4"],
    [ALIGNED + GLM, "glm::mat3", "x86_64-windows", "64/16"],
    [`${ALIGNED}#define GLM_FORCE_INTRINSICS\n${GLM}`, "glm::vec3", "x86_64-linux", "32/16"],
    [`${GLM}\n${ALIGNED}#include <glm/ext.hpp>`, "glm::vec3", "x86_64-windows", "16/4"],
  ])("%s: %s on %s", (head, type, target, size) => expect(holding(head, type, target)).toBe(size));

  test("an aligned vector of 32 bytes differs between releases", () =>
    expect(holding(ALIGNED + GLM, "glm::dvec4", "x86_64-windows")).toMatch(/differently/));

  test("Arm's vectors on Windows were not checked", () =>
    expect(holding(`${ALIGNED}#define GLM_FORCE_INTRINSICS\n${GLM}`, "glm::vec4", "aarch64-windows")).toMatch(
      /vector instructions/,
    ));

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

/** The type's size and alignment after a `char`, in a build with these flags. */
function builtWith(flags, header, type, target) {
  const command = [target.endsWith("windows") ? "cl" : "c++", ...flags.split(" "), "a.cpp"];
  const database = JSON.stringify([{ directory: "/project", file: "a.cpp", arguments: command }]);
  return holding(`#include <${header}>`, type, target, { others: { "compile_commands.json": database } });
}

describe("a system's usual libraries", () => {
  test("the layout says which it assumed", () => {
    const text = "#include <string>\n#include <time.h>\nstruct S { std::string s; tm t; };";
    expect(["x86_64-linux", "aarch64-macos", "x86_64-windows"].map((target) => assumedBy(text, target))).toEqual([
      ["the C++ library is libstdc++ on Linux", "the C library is glibc on Linux"],
      ["the C++ library is libc++ on macOS", "the C library is Apple's on macOS"],
      ["the C++ library is Microsoft's release build on Windows", "the C library is Microsoft's on Windows"],
    ]);
  });

  test.each([
    ["-stdlib=libc++", "string", "std::string", "x86_64-linux", "32/8"],
    ["-stdlib=libc++", "string", "std::string", "armhf-linux", /does not know the types of libc\+\+/],
    ["-D_GLIBCXX_USE_CXX11_ABI=0", "string", "std::string", "x86_64-linux", "16/8"],
    ["-D_GLIBCXX_DEBUG", "vector", "std::vector<int>", "x86_64-linux", /_GLIBCXX_DEBUG/],
    ["/MD", "vector", "std::vector<int>", "x86_64-windows", "32/8"],
    ["/MDd", "vector", "std::vector<int>", "x86_64-windows", "40/8"],
    ["/MDd /D_ITERATOR_DEBUG_LEVEL=0", "string", "std::string", "x86_64-windows", "40/8"],
    ["-O2", "sys/types.h", "off_t", "i386-linux", "8/4"],
    ["-D_FILE_OFFSET_BITS=64", "sys/types.h", "off_t", "i386-linux", "12/4"],
    ["-D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64", "time.h", "timespec", "armhf-linux", "24/8"],
    ["/DUNICODE", "windows.h", "TCHAR", "x86_64-windows", "4/2"],
    ["/O2", "windows.h", "TCHAR", "x86_64-windows", /define UNICODE or _MBCS/],
    ["-fpack-struct=2", "string", "std::string", "x86_64-linux", /flags for packing/],
  ])("%s: <%s>'s %s on %s", (flags, header, type, target, size) =>
    expect(builtWith(flags, header, type, target)).toMatch(size),
  );

  test.each([
    ["CMakeLists.txt", "add_compile_options(-stdlib=libc++)", "std::string", "x86_64-linux"],
    ["Makefile", "debug: CXXFLAGS += -D_GLIBCXX_DEBUG", "std::vector<int>", "x86_64-linux"],
    ["Makefile", "CFLAGS += -D_GLIBCXX_USE_CXX11_ABI=$(ABI)", "std::string", "x86_64-linux"],
    ["configure.ac", "AC_SYS_LARGEFILE", "off_t", "i386-linux"],
  ])("a flag that %s may give leaves it unresolved: %s", (script, text, type, target) =>
    expect(holding("#include <string>", type, target, { others: { [script]: text } })).toMatch(/may (give|define)/),
  );

  test.each([
    ["#include <string>\nusing std::string;", "string", "40/8"],
    ["#include <map>\nusing namespace std;", "map<int, Missing *>", "56/8"],
    ["#include <memory>", "std::unique_ptr<Missing>", "16/8"],
    ["#include <memory>", "std::unique_ptr<Missing, void (*)(Missing *)>", "24/8"],
    ["#include <memory>", "std::unique_ptr<FILE, decltype(&fclose)>", "24/8"],
    ["#include <map>\ntemplate <> struct std::less<int *> { int sign; };", "std::map<int *, int>", /holds data/],
    ["#include <map>\nstruct O {};\nstruct T : O { std::map<int, int, O> m; };", "T", /also a base/],
    ["#include <linux/module.h>", "dev_t", /unknown type/],
    ["#include <asm/termbits.h>", "struct termios", /unknown type/],
    ["#include <getopt.h>", "option", "40/8"],
    ["#include <stdio.h>\n#include <oniguruma.h>", "regex_t", /oniguruma\.h was not found/],
    ["#include <set>\nstruct Order { int sign; };", "std::set<int, Order>", /holds data/],
    ["#include <optional>", "[[no_unique_address]] std::optional<int>", /no_unique_address/],
  ])("%s: %s", (head, type, size) => expect(holding(head, type)).toMatch(size));

  test("a COM class is laid out, with the older annotations too", () => {
    const text = `#include <wrl/client.h>\n#include <d3d11.h>\nusing Microsoft::WRL::ComPtr;
      struct S : IUnknown {
        STDMETHOD(Draw)(__in int n) = 0; STDMETHODIMP_(ULONG) AddRef(); __field_ecount(n) int *p; ComPtr<ID3D11Device> device;
      };`;
    expect(sizes(text, { file: "a.cpp", target: "x86_64-windows" }).S).toBe("24/8");
  });

  test("Microsoft's source annotations need no header", () =>
    expect(sizes("struct S { _Field_size_(n) int *p; _In_ int n; _Guarded_by_(lock) char c; };").S).toBe("16/8"));
});

describe("in a check", () => {
  const opencl = (head, member, twin) => ({
    "host.cpp": `#include <CL/cl.h>\n${head}\nstruct Job { ${member} first; cl_int count; };
      Job jobs[4]; const char *program = "k.cl";`,
    "k.cl": `typedef struct { ${twin} first; int count; } Job;
      kernel void run(global Job *jobs) { jobs[get_global_id(0)].count = jobs[1].first; }`,
  });
  const cuda = (parameter, body) => ({
    "k.cu": `#include <vector>\nstruct Job { std::vector<int> rows; int count; };
      __global__ void run(${parameter}, int *out) { *out = ${body}; }`,
  });

  test("a difference that rests on the library is a warning, which names it", () => {
    const [finding, ...others] = check(opencl("#include <time.h>", "timespec", "int")).findings;
    expect([finding.severity, finding.message, others]).toEqual(["warning", expect.stringMatching(/C library is/), []]);
  });

  test("a container that meets plain data is an error", () =>
    expect(findings(opencl("#include <string>", "std::string", "int"))).toEqual([
      expect.stringMatching(/^error layout-mismatch/),
    ]));

  test("but not where the twin leaves room for it, which is right for some library", () => {
    const files = opencl("#include <string>", "std::string", "char");
    files["k.cl"] = files["k.cl"].replace("char first", "char first[32]").replace("jobs[1].first", "1");
    expect(findings(files)).toEqual([expect.stringMatching(/^warning layout-mismatch/)]);
  });

  test("a misaligned access at an offset that the library decides is a warning", () => {
    const kernel = (type) => `#include <signal.h>\nstruct alignas(16) Job { ${type} when; float v[4]; };
      __global__ void run(Job *jobs, float4 *out) { *out = *(float4 *)jobs->v; }`;
    expect(["sig_atomic_t", "int"].flatMap((type) => findings({ "k.cu": kernel(type) }))).toEqual([
      expect.stringMatching(/^warning misaligned-access/),
      expect.stringMatching(/^error misaligned-access/),
    ]);
  });

  test("an assertion that rests on the library is not reported", () =>
    expect(findings({ "a.cpp": "#include <string>\nstatic_assert(sizeof(std::string) == 32);" })).toEqual([]));

  test("an import's parameter of the library's type is at most a warning", () => {
    const imported = '[System.Runtime.InteropServices.DllImport("lib")] static extern void f(ref T t);';
    const files = {
      "lib.h": "#include <time.h>\ntypedef struct { int kind; struct tm when; int end; } T;\nvoid f(T *t);",
      "A.cs": `struct T { public int kind; public int when; public int end; }\nclass N { ${imported} }`,
    };
    expect(findings(files)).toEqual([expect.stringMatching(/^warning layout-mismatch/)]);
  });

  test.each([
    ["std::vector<int> rows", "1", ["error unportable-type"]],
    ["Job job", "job.rows[0]", ["error unportable-type Job.rows"]],
    ["Job job", "job.count", []],
    ["Job *job", "job->count", []],
  ])("a kernel that takes %s, and reads %s", (parameter, body, expected) =>
    expect(findings(cuda(parameter, body))).toEqual(expected),
  );
});
