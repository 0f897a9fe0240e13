import { describe, expect, test } from "vitest";
import { findings, layout } from "../support/project";

// The expected values are those of `dotnet msbuild -getProperty -getItem`, SDK 10.

const STRUCT = "struct S {\n#if WIDE\nlong a;\n#else\nint a;\n#endif\n}";
const DEFINE = "<DefineConstants>$(DefineConstants);WIDE</DefineConstants>";

const csproj = (body) =>
  `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>${body}</Project>`;
const under = (condition) => `<PropertyGroup Condition="${condition}">${DEFINE}</PropertyGroup>`;

function layoutWith(body, others = {}, text = STRUCT) {
  const project = { "A.csproj": csproj(body), "A.cs": text, ...others };
  return layout(project, { paths: ["A.cs"], targets: ["dotnet-x64"] }).layouts[0];
}

describe("a condition", () => {
  test.each([
    ["$([MSBuild]::IsTargetFrameworkCompatible('$(TargetFramework)', 'netstandard2.1'))", true],
    ["$([MSBuild]::IsTargetFrameworkCompatible('net472', 'netstandard2.1'))", false],
    ["$([MSBuild]::IsTargetFrameworkCompatible($(TargetFramework), 'net6.0-windows'))", false],
    ["$([MSBuild]::GetTargetFrameworkIdentifier('$(TargetFramework)')) == '.NETCoreApp'", true],
    ["$([MSBuild]::VersionGreaterThan($([MSBuild]::GetTargetFrameworkVersion('net472')), 'v4.7'))", true],
    ["'$(TargetFrameworkIdentifier)' == '.NETCoreApp'", false],
    ["'$(TargetFramework.TrimEnd(`0123456789.`).ToUpper())' == 'net'", true],
    ["$(TargetFramework.StartsWith('NET'))", false],
    ["'$(TargetFramework.Split(`.`)[0].Substring(3))' &gt;= 8", true],
    ["'1.0' == '1' and 'on' == 'true' and '0x10' == '16' and '10.0.1' > '9.0.2' and '1.10' &lt; '1.9'", true],
    ["'a01' == 'a1'", false],
    ["true or false and false", true],
    ["!(false or Exists('')) and HasTrailingSlash('$(MSBuildThisFileDirectory)')", true],
    ["Exists('sub') and Exists('$([System.IO.Path]::Combine($(MSBuildProjectDirectory), `sub`, `x.txt`))')", true],
    ["'$(OS)' == 'Unix' and $([MSBuild]::IsOSPlatform('linux'))", true],
    [
      "$([System.Runtime.InteropServices.RuntimeInformation]::IsOSPlatform($([System.Runtime.InteropServices.OSPlatform]::Windows)))",
      false,
    ],
    ["'$(MSBuildProjectName)|$(OutputType)' == 'A|Library'", true],
  ])("%s is %s", (condition, holds) => {
    expect(layoutWith(under(condition), { "sub/x.txt": "" }).size).toBe(holds ? 8 : 4);
  });

  test("takes a relative path from its own file only on a group of properties", () => {
    const imported = (body) =>
      layoutWith('<Import Project="sub/a.props" />', { "sub/a.props": `<Project>${body}</Project>` }).size;
    expect(imported(under("Exists('a.props')"))).toBe(8);
    expect(imported(`<PropertyGroup>${DEFINE.replace(">", ` Condition="Exists('a.props')">`)}</PropertyGroup>`)).toBe(
      4,
    );
  });
});

test("imports are read in the order of their names", () => {
  const setting = (value) =>
    `<Project><PropertyGroup><DefineConstants>${value}</DefineConstants></PropertyGroup></Project>`;
  const others = { "p/B.props": setting("WIDE"), "p/a.props": setting("NARROW"), "p/c.txt": "" };
  expect(layoutWith('<Import Project="p\\*.props" />', others).size).toBe(8);
});

test("Directory.Build.targets sees what the SDK makes of the framework", () => {
  const others = { "Directory.Build.targets": `<Project>${under("'$(TargetFrameworkVersion)' == 'v8.0'")}</Project>` };
  expect(layoutWith("", others).size).toBe(8);
  expect(
    layoutWith(
      "<PropertyGroup><ImportDirectoryBuildTargets>false</ImportDirectoryBuildTargets></PropertyGroup>",
      others,
    ).size,
  ).toBe(4);
});

test.each([
  ["gen/*", "gen/kept/K.cs", true],
  ["GEN/*", "gen/K.cs", false],
  ["gen/**", "gen/kept/K.cs", false],
  ["gen", "gen/K.cs", true],
  ["gen/**.cs", "gen/K.cs", true],
  ["**/?.cs;none", "gen (1)/[a]/K.cs", false],
  ["gen (1)/[a]/*.cs", "gen (1)/[a]/K.cs", false],
  ["none", ".hidden/K.cs", false],
  ["none", "obj/K.cs", false],
])("with %s removed, %s is compiled: %s", (pattern, path, isCompiled) => {
  const body = `<ItemGroup><Compile Remove="${pattern}" /><Compile Include="A.cs" /></ItemGroup>`;
  expect(layoutWith(body, { [path]: "struct K { long a; }" }, "struct S { K k; }")?.size).toBe(
    isCompiled ? 8 : undefined,
  );
});

describe("a mismatch that a symbol would mend", () => {
  const found = (body) =>
    findings({
      "A.csproj": csproj(body),
      "A.cs": `${STRUCT} class N { [System.Runtime.InteropServices.DllImport("lib")] static extern void f(ref S s); }`,
      "lib.h": "typedef struct { long long a; } S; void f(S *s);",
    });

  test.each([
    under("$([System.DateTime]::Now.Year) > 2000"),
    under("'$(Given)' == 'true'"),
    `<PropertyGroup><More Condition="'$(CI)' != ''">WIDE</More><DefineConstants>$(More)</DefineConstants></PropertyGroup>`,
    "<PropertyGroup><DefineConstants>$([System.IO.File]::ReadAllText('symbols.txt'))</DefineConstants></PropertyGroup>",
    '<Import Project="../missing.props" />',
    `<Target Name="Early"><PropertyGroup>${DEFINE}</PropertyGroup></Target>`,
  ])("is in doubt after %s", (body) => {
    expect(found(body)).toEqual(["info unresolved-layout S"]);
  });

  test.each([
    under("'$(TargetFramework)' == 'net48'"),
    `<PropertyGroup><Wide>false</Wide></PropertyGroup>${under("$(Wide)")}`,
    `<Import Project="local.props" Condition="Exists('local.props')" />`,
  ])("is certain after %s", (body) => {
    expect(found(body)).toEqual(["error layout-mismatch S.a"]);
  });
});
