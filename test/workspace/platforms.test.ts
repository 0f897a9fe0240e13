import { describe, expect, test } from "vitest";
import { check, findings, summaryOf } from "../support/project";

const ALL = ["x86_64-linux", "x86_64-windows", "aarch64-linux", "aarch64-macos"];
const LINUX = ["x86_64-linux", "aarch64-linux"];
const UNIX = [...LINUX, "aarch64-macos"];
const WINDOWS = ["x86_64-windows"];

/** False everywhere, so that the finding lists the hosts on which the file is checked. */
const PROBE = 'struct P { char c; };\n_Static_assert(sizeof(struct P) == 2, "");\nvoid work(void) {}\n';
const hostsOf = (others, front = "") =>
  check({ "lib/a.c": front + PROBE, ...others }).findings.flatMap(({ targets }) => targets);

test.each([
  ["#include <sys/inotify.h>", LINUX],
  ["#include <d3d11.h>", WINDOWS],
  ["#include <arm_neon.h>", ["aarch64-linux", "aarch64-macos"]],
  ["#include <immintrin.h>", ["x86_64-linux", "x86_64-windows"]],
  ["#include <immintrin.h>\n#include <Cocoa/Cocoa.h>", ["x86_64-macos"]],
  ["#ifdef _WIN32\n#include <d3d11.h>\n#else\n#include <unistd.h>\n#endif", ALL],
  ['_Static_assert(sizeof(long) == 8, "LP64 only");', UNIX],
  ['_Static_assert(sizeof(void *) == 4, "32 bits only");', ["i386-linux"]],
  ["#ifndef __riscv\n#error no port\n#endif", ["riscv64-linux"]],
  ["#ifndef SETTING\n#error set it\n#endif", ALL],
  ["#if !defined(HAVE_RANDOM) && !defined(_WIN32)\n#error no entropy\n#endif", ALL],
  ["#if defined(__x86_64__) && !defined(__AVX2__)\n#error use -mavx2\n#endif", ALL],
  ["#if __cplusplus < 201103L && defined(_MSC_VER) && _MSC_VER < 9999\n#error old\n#endif", ALL],
  ["#if !defined(__linux__) && !defined(__OpenBSD__)\n#error no port\n#endif", LINUX],
  ["#ifndef HAVE_KQUEUE\n#include <sys/epoll.h>\n#endif", ALL],
  ["#ifndef NO_SIMD\n#include <immintrin.h>\n#endif", ALL],
  ['#ifndef PORTABLE\n_Static_assert(sizeof(long) == 8, "");\n#endif', ALL],
])("a file with %j is checked where it can be built", (front, hosts) => {
  expect(hostsOf({}, `${front}\n`)).toEqual(hosts);
});

describe("a file is checked where its programs can be built", () => {
  const main = (front, body = "work();") => `${front}\nint main(void) { ${body} }`;
  const EPOLL = "#include <sys/epoll.h>";
  test.each([
    ["one needs Linux", { "main.c": main(EPOLL) }, LINUX],
    ["through a header", { "os.h": `#pragma once\n${EPOLL}`, "main.c": main('#include "os.h"') }, LINUX],
    ["one refuses Windows", { "main.c": main("#ifdef _WIN32\n#error no\n#endif") }, UNIX],
    [
      "one needs a file that does",
      { "io.c": `${EPOLL}\nvoid io(void) {}`, "main.c": main("", "io(); work();") },
      LINUX,
    ],
    ["another needs nothing", { "main.c": main(EPOLL), "tool.c": main("") }, ALL],
    ["another program needs Linux", { "main.c": main(EPOLL, "") }, ALL],
    [
      "the need is conditional",
      { "io.c": `${EPOLL}\nvoid io(void) {}`, "main.c": main("", "work();\n#ifdef __linux__\nio();\n#endif\n") },
      ALL,
    ],
    ["a setting avoids its #error", { "main.c": main("#if !HAVE_RANDOM && !_WIN32\n#error no\n#endif") }, ALL],
    ["a library uses it too", { "main.c": main(EPOLL), "api.c": "void api(void) { work(); }" }, ALL],
    [
      "the need is one platform's stand-in",
      { "io_win32.c": "#include <windows.h>\nvoid io(void) {}", "main.c": main("", "io(); work();") },
      ALL,
    ],
    [
      "the need is included for one platform",
      {
        "part.c": "#include <windows.h>\nvoid io(void) {}",
        "io.c": '#ifdef _WIN32\n#include "part.c"\n#endif',
        "main.c": main("", "io(); work();"),
      },
      ALL,
    ],
    [
      "another program has a namesake",
      { "other/io.c": `${EPOLL}\nvoid io(void) {}`, "main.c": main("", "io(); work();") },
      ALL,
    ],
    [
      "it has a static namesake",
      { "io.c": `${EPOLL}\nvoid io(void) {}`, "main.c": main("static void io(void) {}", "io(); work();") },
      ALL,
    ],
    [
      "a header ties it to its need",
      {
        "io/io.h": "void io(void);",
        "io/io.c": `${EPOLL}\n#include "io.h"\nvoid io(void) {}`,
        "main.c": main('#include "io/io.h"', "io(); work();"),
      },
      LINUX,
    ],
    [
      "each platform has its file",
      {
        "posix.c": "#include <unistd.h>\nvoid io(void) {}",
        "win.c": "#include <windows.h>\nvoid io(void) {}",
        "main.c": main("", "io(); work();"),
      },
      ALL,
    ],
  ])("%s", (_how, others, hosts) => {
    expect(hostsOf(others)).toEqual(hosts);
  });
});

test.each([
  [{ "CMakeLists.txt": 'if(WIN32)\n  message(FATAL_ERROR "no (yet)")\nendif()' }, UNIX],
  [{ "CMakeLists.txt": 'if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")\nmessage(FATAL_ERROR x)\nendif()' }, LINUX],
  [{ "CMakeLists.txt": "if(APPLE)\nelseif(UNIX AND NOT (APPLE))\nelse()\nmessage(FATAL_ERROR x)\nendif()" }, UNIX],
  [{ "CMakeLists.txt": "if(WIN32 AND NOT FOUND)\nmessage(FATAL_ERROR x)\nendif()" }, ALL],
  [{ "CMakeLists.txt": "if(WIN32)\ntarget_sources(x PRIVATE lib/a.c)\nendif()" }, WINDOWS],
  [{ "CMakeLists.txt": "if(WIN32)\nlist(REMOVE_ITEM ALL lib/a.c)\nendif()" }, ALL],
  [{ "CMakeLists.txt": "if(UNIX)\nadd_subdirectory(lib)\nendif()", "lib/CMakeLists.txt": "add_library(a a.c)" }, UNIX],
  [
    { "CMakeLists.txt": "include(cmake/Only.cmake)", "cmake/Only.cmake": "if(WIN32)\nmessage(FATAL_ERROR x)\nendif()" },
    UNIX,
  ],
  [
    {
      "CMakeLists.txt": "if(EXTRA)\ninclude(Only)\nendif()",
      "Only.cmake": "if(WIN32)\nmessage(FATAL_ERROR x)\nendif()",
    },
    ALL,
  ],
  [
    {
      "CMakeLists.txt": "include(Only)",
      "Only.cmake": "function(f)\nif(WIN32)\nmessage(FATAL_ERROR x)\nendif()\nendfunction()",
    },
    ALL,
  ],
  [{ Makefile: "include only.mk", "only.mk": "ifeq ($(OS),Windows_NT)\n$(error no)\nendif" }, UNIX],
  [{ "meson.build": "if host_machine.system() != 'linux'\n  error('no')\nendif" }, LINUX],
  [{ Makefile: "ifeq ($(OS),Windows_NT)\n$(error no)\nendif" }, UNIX],
  [{ Makefile: "ifeq ($(OS),Windows_NT)\n$(error use CMake)\nendif", "CMakeLists.txt": "project(a)" }, ALL],
  [{ Makefile: "CFLAGS += -m32" }, ["i386-linux"]],
  [{ Makefile: "ifdef SMALL\nCFLAGS += -m32\nendif" }, ALL],
  [{ "CMakeLists.txt": "add_executable(a lib/a.c)\ntarget_compile_options(b PRIVATE -m32)" }, ALL],
  [{ "a.vcxproj": '<ProjectConfiguration Include="Debug|Win32"/><ClCompile Include="lib\\a.c"/>' }, ["i386-windows"]],
  [{ "compile_flags.txt": "-mavx2" }, ["x86_64-linux", "x86_64-windows"]],
])("a file is checked where its build allows: %j", (others, hosts) => {
  expect(hostsOf(others)).toEqual(hosts);
});

test("a header that the project has a stand-in for rules nothing out", () => {
  expect(hostsOf({ "port/unistd.h": "" }, "#include <unistd.h>\n")).toEqual(ALL);
});

test("the summary names the hosts that were left out, unless the hosts are named", () => {
  const project = { "a.c": `#include <sys/epoll.h>\n${PROBE}` };
  expect(check(project).summary.hostsLeftOut).toEqual([{ file: "a.c", hosts: ["x86_64-windows", "aarch64-macos"] }]);
  expect(summaryOf(project)).toContain(
    "Not checked: a.c on x86_64-windows and aarch64-macos, where it cannot be built",
  );
  expect(summaryOf(project, { hosts: ALL })).not.toContain("Not checked");
});

test("a mismatch is reported on the host that stands in for the defaults", () => {
  const project = (type) => ({
    "k.cl": "typedef struct { int a; uint n; } S;\nkernel void k(global S *s) { s[1].n = s[0].a; }",
    "k.c": `#include <CL/cl.h>\ntypedef struct { int a; ${type} n; } S;\nS all[2];\nconst char *file = "k.cl";`,
    Makefile: "CFLAGS = -m32",
  });
  expect([findings(project("size_t")), findings(project("long long"))]).toEqual([[], ["error layout-mismatch S.n"]]);
});

describe("an assertion that is false on the default hosts", () => {
  const FRAME = 'struct F { int n; void *p; };\n_Static_assert(sizeof(struct F) == 8, "");';
  test.each([
    ["states the platform", { "a.c": 'void f(void) { _Static_assert(sizeof(long) == sizeof(void *), ""); }' }],
    ["is firmware's", { "a.c": `#include <avr/io.h>\n${PROBE}` }],
    ["is given to a cross compiler", { "a.c": PROBE, Makefile: "CC = arm-none-eabi-gcc" }],
    ["holds on 32 bits, beside a missing header", { "a.c": `#include "board.h"\n${FRAME}` }],
  ])("draws nothing if it %s, unless the hosts are named", (_why, project) => {
    expect(findings(project)).toEqual([]);
    expect(findings(project, { hosts: ["x86_64-windows"] })).toEqual(["error assertion-failed"]);
  });

  test("is an error otherwise", () => {
    expect(findings({ "a.c": FRAME })).toEqual(["error assertion-failed"]);
    expect(findings({ "a.c": `#include "board.h"\n${PROBE}` })).toEqual(["error assertion-failed"]);
  });
});
