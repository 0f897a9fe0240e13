import { describe, expect, test } from "vitest";
import { check, findings, sizes } from "../support/project";

const database = (command, file = "a.c", directory = "/project") => ({
  "build/compile_commands.json": JSON.stringify([
    { directory, file, ...(Array.isArray(command) ? { arguments: command } : { command }) },
  ]),
});

describe("macros, include paths and forced includes are read from", () => {
  const text = "#include <n.h>\nstruct S { T a[N * M];\n#ifdef GONE\nchar b;\n#endif\n};";
  const headers = { "one/n.h": "#define N 1", "my two/n.h": "#define N 2", "first.h": "typedef ELEMENT T;" };
  test.each([
    ["gcc", database(`cc -DM=3 -D 'ELEMENT=short int' -DGONE -UGONE -I "my two" -include first.h -o a.o -c a.c`)],
    [
      "a list",
      database(
        [
          "ccache",
          "clang",
          "-isystem",
          "../my two",
          "-Wp,-DM=3",
          "-DELEMENT=short",
          "-Xclang",
          "-include",
          "-Xclang",
          "/project/first.h",
        ],
        "../a.c",
        ".",
      ),
    ],
    [
      "MSVC, on another machine",
      database(
        'C:\\VS\\bin\\cl.exe /nologo /DM#3 /D ELEMENT=short /I"D:\\src\\my two" /FID:\\src\\first.h /c D:\\src\\a.c',
        "D:\\src\\a.c",
        "D:\\src\\build",
      ),
    ],
    ["nvcc", database("nvcc -DM=3,ELEMENT=short --include-path='one/none,my two' --pre-include first.h")],
    [
      "response files",
      {
        ...database("cc @all.rsp"),
        "all.rsp": "-DM=3\r\n@more.rsp",
        "more.rsp": '-DELEMENT=short "-Imy two" -include first.h',
      },
    ],
    [
      "nvcc's options file",
      { ...database("nvcc --options-file o.rsp"), "o.rsp": '-DM=3 -DELEMENT=short -I"my two" -include first.h' },
    ],
    ["compile_flags.txt", { "compile_flags.txt": "-DM=3\r\n-DELEMENT=short int\n-I\nmy two\n-include\nfirst.h\n" }],
  ])("%s", (_from, files) => {
    expect(sizes(text, { others: { ...headers, ...files } })).toEqual({ S: "12/2" });
  });
});

// Each size is gcc's and clang's; those of /Zp are clang-cl's.
test.each([
  ["cc -fpack-struct=2", "x86_64-linux", "struct S { char c; double d; };", "10/2"],
  ["cc -fpack-struct", "x86_64-linux", "struct S { char c; double d; };", "9/1"],
  ["cc -fpack-struct=2", "x86_64-linux", "#pragma pack(4)\nstruct S { char c; double d; };", "12/4"],
  ["cc -fpack-struct=2", "x86_64-linux", "#pragma pack(4)\n#pragma pack()\nstruct S { char c; double d; };", "10/2"],
  ["cc -fpack-struct -fno-pack-struct", "x86_64-linux", "struct S { char c; double d; };", "16/8"],
  ["cl /Zp4", "x86_64-windows", "struct S { char c; double d; };", "12/4"],
  ["nvcc -Xcompiler=-Wall,-fpack-struct=4", "x86_64-linux", "struct S { char c; double d; };", "12/4"],
  [
    "cc -fshort-enums",
    "x86_64-linux",
    "enum A { X = 255 }; enum B { Y = -1, Z = 128 }; struct S { enum A a; enum B b; };",
    "4/2",
  ],
  ["cc -malign-double", "i386-linux", "struct S { char c; double d; long long n; };", "24/8"],
  ["cc -mms-bitfields", "x86_64-linux", "struct S { char a : 4; int b : 4; };", "8/4"],
  ["cc -funsigned-char", "x86_64-linux", "struct S { char a[(char)-1]; };", "255/1"],
  ["cc -std=gnu99", "x86_64-linux", "struct S { char a[__STDC_VERSION__ % 100]; };", "1/1"],
  [
    "cc -fpack-struct",
    "x86_64-linux",
    "struct S { char c; _Alignas(8) int n; };",
    "gcc gives 'S' size 16 and alignment 8, but clang gives it size 5 and alignment 1, and the build does not say which is used",
  ],
  [
    "cc -mlong-double-64",
    "x86_64-linux",
    "struct S { int n; };",
    "it is compiled with -mlong-double-64, which structlens does not model",
  ],
])("%s on %s: %s", (command, target, text, size) => {
  expect(sizes(text, { target, others: database(command) })).toEqual({ S: size });
});

test("a host's flags reach neither another file nor the kernel in its strings", () => {
  const source = 'const char *k = "typedef struct { char c; long n; } S; kernel void k(global S *s) { use(s[1]); }";';
  const project = {
    "a.c": `typedef struct { char c; long long n; } S;\nS all[2];\n${source}`,
    "b.c": "struct B { char c; int n; };",
  };
  expect(findings(project)).toEqual([]);
  expect(findings({ ...project, ...database("cc -fpack-struct=4") })).toEqual(["error layout-mismatch S.n"]);
  expect(check({ ...project, ...database("cc -fpack-struct=4") }).findings[0].message).toContain("packing flag");
  expect(sizes(project["b.c"], { file: "b.c", others: { "a.c": "", ...database("cc -fpack-struct=1") } })).toEqual({
    B: "8/4",
  });
});

test("the command line overrides structlens.json, which overrides the database or turns it off", () => {
  const sizeOf = (configuration, defines = []) =>
    sizes("#ifndef N\n#define N 9\n#endif\nstruct S { char a[N]; };", {
      defines,
      others: { ...database("cc -DN=1"), "structlens.json": JSON.stringify(configuration) },
    }).S;
  expect([
    sizeOf({}),
    sizeOf({ defines: ["N=2"] }),
    sizeOf({ defines: ["N=2"] }, ["N=3"]),
    sizeOf({ compileCommands: false }),
  ]).toEqual(["1/1", "2/1", "3/1", "9/1"]);
});

test.each([
  [{ "compile_commands.json": "[{" }, "compile_commands.json"],
  [{ "compile_commands.json": '[{ "file": 1 }]' }, "compile_commands.json"],
  [database("cc @none.rsp"), "none.rsp"],
  [{ ...database("cc @loop.rsp"), "loop.rsp": "@loop.rsp" }, "build/compile_commands.json"],
  [database('cc -D"A'), "build/compile_commands.json"],
])("flags that cannot be read are named, and the run goes on (%#)", (files, file) => {
  const { problems, findings } = check({ "a.c": '_Static_assert(sizeof(int) == 2, "");', ...files });
  expect([problems, findings.length]).toEqual([
    [{ file, reason: expect.stringContaining("so its flags are not applied") }],
    1,
  ]);
});

test.each([
  [
    "snprintf, for OpenCL",
    "k.c",
    "k.cl",
    "kernel void k(global S *s) { use(s[1]); }",
    'char o[99]; snprintf(o, 99, "-DN=%d", 2 + 1); load("k.cl"); clBuildProgram(p, 0, 0, o, 0, 0);',
  ],
  [
    "a join, for NVRTC",
    "k.cpp",
    "k.cu",
    'extern "C" __global__ void k(S *s) { use(s[1]); }',
    'std::string o = "-DN=" + std::to_string(2 + 1); load("k.cu"); const char *all[] = { o.c_str() }; nvrtcCompileProgram(p, 1, all);',
  ],
])("options that a host builds with %s are evaluated", (_how, hostFile, kernelFile, kernel, code) => {
  const project = (count) => ({
    [hostFile]: `typedef struct { int a[${count}]; int b; } S;\nS all[2];\nvoid f(void) { ${code} }`,
    [kernelFile]: `typedef struct { int a[N]; int b; } S;\n${kernel}`,
  });
  expect([findings(project(3)), findings(project(4))]).toEqual([[], ["error layout-mismatch S.b"]]);
});
