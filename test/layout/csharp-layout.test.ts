import { describe, expect, test } from "vitest";
import { layout, sizes } from "../support/project";

const managed = (text, options = {}) => sizes(text, { file: "A.cs", target: "dotnet-x64", ...options });
const csproj = (body) => `<Project Sdk="Microsoft.NET.Sdk">${body}</Project>`;
const properties = (body) => csproj(`<PropertyGroup>${body}</PropertyGroup>`);

describe("names", () => {
  test("come from other files, through global and project usings", () => {
    const others = {
      "A.csproj": csproj('<ItemGroup><Using Include="System.Double" Alias="Real" /></ItemGroup>'),
      "Usings.cs": "global using Geometry;",
      "Point.cs": "namespace Geometry; public struct Point { public short X, Y; }",
    };
    expect(managed("struct S { Point p; Real r; }", { others })).toEqual({ S: "16/8" });
  });

  test("come from a referenced project, and from no other", () => {
    const others = {
      "app/App.csproj": csproj('<ItemGroup><ProjectReference Include="..\\lib\\Lib.csproj" /></ItemGroup>'),
      "lib/Lib.csproj": csproj(""),
      "lib/P.cs": "public struct P { public long A; }",
      "other/Other.csproj": csproj(""),
      "other/P.cs": "public struct P { public byte A; } public struct Q { public byte A; }",
    };
    expect(managed("struct S { P p; } struct T { Q q; }", { file: "app/A.cs", others })).toEqual({
      S: "8/8",
      T: expect.stringContaining("unknown type 'Q'"),
    });
  });

  test("come from linked files, and not from removed ones", () => {
    const others = {
      "app/App.csproj": csproj(
        '<ItemGroup><Compile Include="../shared/**/*.cs" /><Compile Remove="old\\**" /></ItemGroup>',
      ),
      "app/old/P.cs": "struct P { byte a; }",
      "shared/deep/P.cs": "struct P { int a; }",
    };
    expect(managed("struct S { P p; }", { file: "app/A.cs", others })).toEqual({ S: "4/4" });
  });

  test("of the project beat the library's", () => {
    expect(managed("using System; struct Half { long a; } struct S { Half h; }").S).toBe("8/8");
    expect(managed("using System; using Own; struct S { Half h; } namespace Own { struct Half { int a; } }").S).toBe(
      "4/4",
    );
  });

  test("are not guessed from an implicit using that the project lacks", () => {
    const text = "using Vendor; struct S { Half h; }";
    expect(managed(text).S).toContain("unknown type 'Half'");
    expect(managed(text, { others: { "A.csproj": csproj("") } }).S).toContain("unknown type 'Half'");
    const others = { "A.csproj": properties("<ImplicitUsings>enable</ImplicitUsings>") };
    expect(managed(text, { others }).S).toBe("2/2");
  });
});

describe("the project", () => {
  const text = "struct S {\n#if WIDE\nlong a;\n#elif NET8_0_OR_GREATER\nint a;\n#else\nshort a;\n#endif\n}";

  test.each([
    ["<TargetFramework>net6.0</TargetFramework>", "2/2"],
    ["<TargetFrameworks>net6.0;net8.0;netstandard2.0</TargetFrameworks>", "4/4"],
    ["<TargetFramework>netstandard2.1</TargetFramework>", "2/2"],
    ["<DefineConstants>$(DefineConstants);WIDE</DefineConstants>", "8/8"],
    [`<DefineConstants Condition="'$(Configuration)|$(Platform)' == 'Release|AnyCPU'">WIDE</DefineConstants>`, "4/4"],
    [
      `<TargetFrameworks>net48;net7.0</TargetFrameworks>
       <DefineConstants Condition="$([MSBuild]::IsTargetFrameworkCompatible('$(TargetFramework)', 'net6.0')) and !$(TargetFramework.StartsWith('net4'))">WIDE</DefineConstants>`,
      "8/8",
    ],
  ])("gives the symbols (%#)", (body, size) => {
    expect(managed(text, { others: { "A.csproj": properties(body) } }).S).toBe(size);
  });

  test("takes properties from Directory.Build.props", () => {
    const others = {
      "Directory.Build.props": "<Project><PropertyGroup><Tfm>net6.0</Tfm></PropertyGroup></Project>",
      "src/A.csproj": properties("<TargetFramework>$(Tfm)</TargetFramework>"),
    };
    expect(managed(text, { file: "src/A.cs", others }).S).toBe("2/2");
  });

  test("yields to a target's version", () => {
    const others = { "A.csproj": properties("<TargetFramework>net6.0</TargetFramework>") };
    expect(managed(text, { others, target: "dotnet-x64@8" }).S).toBe("4/4");
  });

  test("is named when it is not XML, and the source is still read", () => {
    const result = layout({ "A.csproj": "<Project", "A.cs": text }, { targets: ["dotnet-x64"] });
    expect(result.problems).toMatchObject([{ file: "A.csproj", reason: expect.stringContaining("XML") }]);
    expect(result.layouts).toMatchObject([{ size: 4, assumed: ["WIDE is not defined"] }]);
  });
});

test("an unknown version is refused with the known ones", () => {
  expect(() => managed("", { target: "ilgpu@0.9" })).toThrow("1.5.1, 1.5.2 and 1.5.3");
  expect(() => managed("", { target: "x86_64-linux@8" })).toThrow("has no versions");
});

test("each language is laid out on its own targets", () => {
  const project = { "a.c": "struct c { int a; };", "A.cs": "struct S { int a; }" };
  const rows = (targets) => layout(project, { targets }).layouts.map(({ name, target }) => `${name} ${target}`);
  expect(rows(["dotnet-x86", "i386-linux"])).toEqual(["c i386-linux", "S dotnet-x86"]);
  expect(rows([]).filter((row) => row.startsWith("S"))).toEqual(["S dotnet-x64", "S marshal-x64"]);
});

test("--language csharp reads a file of any name", () => {
  expect(managed("struct S { long a; }", { file: "a.c", language: "csharp" })).toEqual({ S: "8/8" });
});

test.each([
  ["fields in several files", "partial struct S { int a; }", { "B.cs": "partial struct S { long b; }" }, "order"],
  ["a generator's struct", "[Generate] partial struct S { }", {}, "generated"],
  ["a struct that holds itself", "struct S { S next; }", {}, "contains itself"],
  ["an endless instance", "struct G<T> { G<G<T>> next; } struct S { G<int> g; }", {}, "nest"],
  ["a circular constant", "unsafe struct S { const int N = N + 1; fixed int a[N]; }", {}, "itself"],
  ["a missing offset", "[StructLayout(LayoutKind.Explicit)] struct S { int a; }", {}, "FieldOffset"],
  ["endless type arguments", `struct S { ${"a<".repeat(10_000)} x; }`, {}, "cannot read"],
  ["deep brackets", `unsafe struct S { fixed int a[${"(".repeat(3000)}1${")".repeat(3000)}]; }`, {}, "nested"],
])("%s is unresolved", (_name, text, others, reason) => {
  const { unresolved } = layout({ "A.cs": text, ...others }, { targets: ["dotnet-x64"] });
  expect(unresolved.find(({ name }) => name === "S").reason).toContain(reason);
});

describe("half-typed code", () => {
  const whole = `namespace N
{
    struct Before { public short A; }

    [StructLayout(LayoutKind.Sequential, Pack = 2)]
    struct Typed
    {
        public byte A;
        public (int, long) B { get; set; }
        public string Name() { return $"{A} of {B.Item1}"; }
        public long C;
    }

    struct After
    {
        public long A;
    }
}
`;

  test("never loses or changes the types around it", () => {
    const [from, to] = [whole.indexOf("[Struct"), whole.indexOf("\n\n    struct After")];
    for (let cut = from; cut < to; cut++) {
      const found = managed(whole.slice(0, cut) + whole.slice(to));
      expect(found["N.Before"]).toBe("2/2");
      // An attribute with nothing after it belongs to the next struct, as it does for the compiler.
      if (!/\](\s*|\s*s\w*\s*)$/.test(whole.slice(0, cut)) && cut > whole.indexOf("]"))
        expect(found["N.After"], whole.slice(from, cut)).toBe("8/8");
    }
  });

  test.each([
    ["a missing semicolon", "public byte A;", "public byte A"],
    ["a missing name", "public byte A;", "public byte"],
    ["a stray brace", "public byte A;", "public byte A;\n        }"],
  ])("with %s gives no number for its own struct", (_name, from, to) => {
    expect(managed(whole.replace(from, to))["N.Typed"]).toContain("cannot read");
  });

  test("inside a method leaves the struct's layout", () => {
    expect(managed(whole.replace("return $", "Call(1, $"))).toEqual(managed(whole));
  });
});

test("line ends, a byte order mark and UTF-16 change nothing", () => {
  const text = "#if A\n#endif\n// é\nstruct S { byte a; // \\\n long b; }\n";
  for (const bytes of [text.replaceAll("\n", "\r\n"), `\ufeff${text}`, Buffer.from(`\ufeff${text}`, "utf16le")])
    expect(managed(bytes, { file: "A.CS" })).toEqual({ S: "16/8" });
});
