import { describe, expect, test } from "vitest";
import { layout, sizes } from "../support/project";

// What is stored, and the sizes, are as .NET 10 has them.
const managed = (text, options = {}) => sizes(text, { file: "A.cs", target: "dotnet-x64", ...options });
const stored = (text) =>
  layout({ "A.cs": text }, { paths: ["A.cs"], targets: ["dotnet-x64"] }).layouts[0].fields.map(({ name }) => name);

describe("a primary constructor's parameter", () => {
  test.each([
    ["int I.a => a;"],
    ['string M(int k) => $"{k} {a}";'],
    ["int[] M(int[] z) => z[..a];"],
    ["int M(int z) => z switch { > 1 when z > a => 1, _ => 0 };"],
    ["int M(int z) => z switch { _ when Ok(a) => 1, _ => 0 };"],
    ["int M(int z) => z switch { var a when a > 0 => a, _ => a };"],
    ["void M(int[] z) { Array.ForEach(z, delegate (int a) { }); _ = a; }"],
    ["int M(int[] z) { foreach (var (a, c) in z.Zip(z)) { _ = a; } return a; }"],
    ["void M(bool z) { var q = z ? a = 1 : 2; }"],
    ["void M(bool z) { if (z) { a = 1; } }"],
    ["bool M(int x, int y) => F(x < y, y > a);"],
    ["(int a, long b) M() => (a, 1);"],
  ])("is stored for %s", (member) => {
    expect(stored(`struct S(int a) { byte k; ${member} }`)).toEqual(["a", "k"]);
  });

  test.each([
    ["void M() { var (a, c) = (1, 2); Use(a); }"],
    ["int M() { int z = 0, a = 1; return a + z; }"],
    ["unsafe int M(T* p) => p->a;"],
    ["void M() { List<int> a; a = null; }"],
    ["void M() { int? a; a = 1; }"],
    ["void M() { (int, int) a = default; _ = a; }"],
    ["bool M(object o) => o is { } a && a != null;"],
    ["object M() => new List<T> { new() { a = 1 } };"],
    ["object M(int[] z) => z.Select((a, i) => a + i);"],
  ])("is not stored for %s", (member) => {
    expect(stored(`struct S(int a) { byte k; ${member} }`)).toEqual(["k"]);
  });

  test("is unresolved where it has its type's name", () => {
    expect(managed("enum Hue { Red } struct S(Hue Hue) { Hue M() => Hue.Red; }").S).toContain("type or the parameter");
  });

  test("takes no attribute for its field", () => {
    const text = "struct S([field: MarshalAs(UnmanagedType.U1)] bool a) { byte k; bool M => a; }";
    expect(managed(text, { target: "marshal-x64" })).toEqual({ S: "8/4" });
  });
});

test("a record keeps a parameter that an interface's member is named after", () => {
  expect(stored("record struct S(int X, byte Z) : I { int I.X => X; }")).toEqual(["X", "Z"]);
});

test("`field` counts inside an interpolated string", () => {
  expect(stored('struct S { string D => $"{field}"; }')).toEqual(["D"]);
});

describe("a name is not hidden by", () => {
  test("a private member of a base class", () => {
    const text = `using static Sizes; static class Sizes { public const int Max = 8; } struct Item { byte a; }
      class Base { private struct Item { long a; } const int Max = 100; protected struct Own { short s; } }
      class Derived : Base { unsafe struct S { Item i; fixed byte b[Max]; Own o; } }`;
    expect(managed(text)["Derived.S"]).toBe("12/2");
  });

  test("an interface's type, except in a derived interface", () => {
    const text = `using Real = double; interface I { struct Real { short s; } }
      class C : I { struct S { Real r; } } interface J : I { struct S { Real r; } }`;
    expect(managed(text)).toMatchObject({ "C.S": "8/8", "J.S": "2/2" });
  });

  test.each([
    ["", "12/4"],
    ['<InternalsVisibleTo Include="App" />', "24/8"],
  ])("another project's internal type, unless it is shared: %s", (item, expected) => {
    const project = (items) => `<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>${items}</ItemGroup></Project>`;
    const others = {
      "app/App.csproj": project('<ProjectReference Include="../lib/Lib.csproj" />'),
      "lib/Lib.csproj": project(item),
      "lib/V.cs": "struct Vector3 { double x, y, z; }",
    };
    expect(managed("using System.Numerics; struct S { Vector3 v; }", { file: "app/A.cs", others }).S).toBe(expected);
  });
});

test("the runtime's own inline arrays are known", () => {
  expect(managed("using System.Runtime.CompilerServices; struct S { InlineArray4<int> a; }")).toEqual({ S: "16/4" });
});

test("structlens.json's defines reach C#, from the top level and from a variant", () => {
  const text = "struct S {\n#if A\nint a;\n#endif\n#if B\nlong b;\n#endif\n}";
  const others = { "structlens.json": '{ "defines": ["A"], "variants": { "one": {}, "two": { "defines": ["B"] } } }' };
  expect(managed(text, { others, variant: "one" })).toEqual({ S: "4/4" });
  expect(managed(text, { others, variant: "two" })).toEqual({ S: "16/8" });
});

test("a partial property is stored where its accessors are written, with the attributes of both halves", () => {
  const text = `using System; using System.Runtime.InteropServices;
    partial struct Split { [field: MarshalAs(UnmanagedType.U1)] public partial bool A { get; set; } byte b;
      public partial bool A { get => field; set => field = value; } }
    partial struct Half { public partial long P { get; set; } byte b; public partial long P { get; set { } } }
    partial struct Event { public partial event Action E; byte b; public partial event Action E { add { } remove { } } }
    struct Verbatim { [@field: MarshalAs(UnmanagedType.U1)] bool A { get; set; } byte b; }`;
  expect(sizes(text, { file: "A.cs", target: "marshal-x64" })).toEqual({
    Split: "2/1",
    Half: "16/8",
    Event: "1/1",
    Verbatim: "2/1",
  });
});
