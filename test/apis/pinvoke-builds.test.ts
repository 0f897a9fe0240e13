import { describe, expect, test } from "vitest";
import { check, findings } from "../support/project";

const USING = "using System.Runtime.InteropServices;\n";
const DLL = '[DllImport("lib")] public static extern';
const sdkProject = (properties, rest = "") =>
  `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>${properties}</PropertyGroup>${rest}</Project>`;
const under = (condition, declaration, otherwise = "") =>
  `${USING}public class N {\n#if ${condition}\n${DLL} ${declaration};\n#else\n${otherwise && `${DLL} ${otherwise};`}\n#endif\n}`;
const hostsOf = (project) =>
  check(project).findings.flatMap(({ targets }) => targets.filter((name) => !name.startsWith("marshal")));
const ALL = ["x86_64-linux", "x86_64-windows", "aarch64-linux", "aarch64-macos"];

describe("an import under a symbol", () => {
  const symbolIn = (configuration, symbol) =>
    `<PropertyGroup Condition="'$(Configuration)|$(Platform)' == '${configuration}|AnyCPU'"><DefineConstants>${symbol}</DefineConstants></PropertyGroup>`;

  test("is checked in the configuration that names each system", () => {
    const project = sdkProject(
      "<Configurations>Windows;OSX-Linux</Configurations>",
      symbolIn("Windows", "NARROW") + symbolIn("OSX-Linux", "WIDE"),
    );
    const files = { "lib.h": "long f(void);", "A.csproj": project };
    expect(hostsOf({ ...files, "A.cs": under("NARROW", "int f()", "long f()") })).toEqual([]);
    expect(hostsOf({ ...files, "A.cs": under("NARROW", "long f()", "long f()") })).toEqual(["x86_64-windows"]);
  });

  test("is checked on a platform that the project has", () => {
    const project = sdkProject("<Platforms>x86;x64</Platforms>", symbolIn("Debug", "ON").replace("AnyCPU", "x64"));
    expect(hostsOf({ "lib.h": "float f(void);", "A.csproj": project, "A.cs": under("ON", "int f()") })).toEqual(ALL);
  });

  test("is not excused by a build that merely lacks it", () => {
    const project = sdkProject("", '<Import Project="missing.props" />');
    for (const condition of ["!LIB_OFF", "!UNITY_WEBGL && !UNITY_ANDROID"])
      expect(hostsOf({ "lib.h": "float f(void);", "A.csproj": project, "A.cs": under(condition, "int f()") })).toEqual(
        ALL,
      );
  });

  test("is checked on the system that the symbol names", () => {
    expect(hostsOf({ "lib.h": "long f(void);", "A.cs": under("LIB_WINDOWS", "long f()") })).toEqual(["x86_64-windows"]);
    expect(hostsOf({ "lib.h": "long f(void);", "A.cs": under("LIB_WINDOWS", "int f()", "long f()") })).toEqual([]);
    expect(hostsOf({ "lib.h": "long f(void);", "A.cs": under("ANDROID", "int f()") })).toEqual([]);
  });

  test("is checked for an older framework that the project has", () => {
    const files = (frameworks) => ({
      "lib.h": "void f(double x);",
      "A.csproj": sdkProject(`<TargetFrameworks>${frameworks}</TargetFrameworks>`),
      "A.cs": under("NET7_0_OR_GREATER", "void f(double x)", "void f(float x)"),
    });
    expect(hostsOf(files("net8.0;netstandard2.0"))).toEqual(ALL);
    expect(hostsOf(files("net8.0;net48"))).toEqual(["x86_64-windows"]);
    expect(hostsOf(files("net8.0;net9.0"))).toEqual([]);
  });

  test("is checked as Unity's desktop players have it", () => {
    const files = { "lib.h": "long f(void);", "Assets/Lib.asmdef": "{}" };
    const withCode = (code) => hostsOf({ ...files, "Assets/A.cs": code });
    expect(withCode(under("UNITY_STANDALONE_WIN || UNITY_EDITOR_WIN", "int f()", "long f()"))).toEqual([]);
    expect(withCode(under("!UNITY_WEBGL && UNITY_2019_1_OR_NEWER", "long f()"))).toEqual(["x86_64-windows"]);
    expect(withCode(under("UNITY_IOS", "float f()"))).toEqual([]);
    const old = { ...files, "ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 2018.4.2f1" };
    expect(hostsOf({ ...old, "Assets/A.cs": under("UNITY_2019_1_OR_NEWER", "float f()") })).toEqual([]);
  });
});

describe("a header that nothing compiles", () => {
  const code = (type) => `${USING}struct State { int status; ${type} owner; } class N { ${DLL} void f(out State s); }`;

  test.each([
    ["a tag as a type's name", "enum Status { OPEN }; struct State { Status status; double owner; };"],
    ["a class", "class Base { public: int status; }; struct State : Base { double owner; };"],
  ])("is C++ if what it includes has %s", (_, types) => {
    const files = { "types.h": types, "lib.h": '#include "types.h"\nvoid f(struct State *s);' };
    expect(findings({ ...files, "A.cs": code("double") })).toEqual([]);
    expect(findings({ ...files, "A.cs": code("float") })).toEqual(["error layout-mismatch State.owner"]);
  });

  const state = (type) => `typedef struct { int status; ${type} owner; } State;`;

  test("is read with the one macro that declares its types, which the finding names", () => {
    const header = `#ifdef LIB_TYPES\n${state("double")}\n#endif\nvoid f(State *s);`;
    expect(findings({ "lib.h": header, "A.cs": code("double") })).toEqual([]);
    expect(check({ "lib.h": header, "A.cs": code("float") }).findings[0].message).toContain("with LIB_TYPES defined");
  });

  test("is not read with one of two macros that do", () => {
    const header = `#if defined(LIB_WIDE)\n${state("double")}\n#elif defined(LIB_NARROW)\n${state("float")}\n#endif\nvoid f(State *s);`;
    expect(findings({ "lib.h": header, "A.cs": code("float") })).toEqual([]);
  });

  test("is read with the macro that declares an imported function, unless that is a platform's", () => {
    const header = (macro) => `${state("double")}\n#if defined(${macro})\nvoid f(State *s);\n#endif`;
    expect(findings({ "lib.h": header("LIB_EXTRAS"), "A.cs": code("float") })).toHaveLength(1);
    expect(findings({ "lib.h": header("LIB_ANDROID"), "A.cs": code("float") })).toEqual([]);
  });
});

test("a project for .NET Framework runs outside Windows if it has a dllmap", () => {
  const files = {
    "lib.h": "long f(void);",
    "A.csproj": sdkProject("<TargetFramework>net48</TargetFramework>"),
    "A.cs": `${USING}public class N { [DllImport("lib.dll")] public static extern int f(); }`,
  };
  const map = '<configuration><dllmap dll="lib.dll" os="linux" target="lib.so" /></configuration>';
  expect(hostsOf(files)).toEqual([]);
  expect(hostsOf({ ...files, "A.dll.config": map })).toContain("x86_64-linux");
});
