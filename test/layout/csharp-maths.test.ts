import { expect, test } from "vitest";
import { findings, sizes } from "../support/project";

const sizeOf = (usings, type, more = "", target = "marshal-x64") =>
  sizes(`${usings.replace(/\S+/g, "using $&;")} struct S { ${type} value; } ${more}`, { file: "A.cs", target }).S;

// The sizes are those of the libraries' own source.
test.each([
  ["UnityEngine", "Vector3", "12/4"],
  ["UnityEngine", "Color32", "4/4"],
  ["UnityEngine", "Bounds", "24/4"],
  ["Unity.Mathematics", "float3x4", "48/4"],
  ["Unity.Mathematics", "bool3", "3/1"],
  ["Unity.Mathematics", "half3", "6/2"],
  ["OpenTK", "Matrix3x2d", "48/8"],
  ["OpenTK OpenTK.Graphics OpenTK.Mathematics", "Color4", "16/4"],
  ["Silk.NET.Maths", "Matrix4X4<double>", "128/8"],
  ["Silk.NET.Maths", "Matrix3X4<float>", "48/4"],
])("with %s, %s is %s", (usings, type, expected) => {
  expect(sizeOf(usings, type)).toBe(expected);
});

test("a library's type needs its namespace", () => {
  expect(sizeOf("System", "float3")).toContain("unknown type");
});

test.each(["struct", "partial struct"])("the project's own %s wins", (keyword) => {
  const copy = `namespace Unity.Mathematics { ${keyword} float3 { float x, y, z, pad; } }`;
  expect(sizeOf("Unity.Mathematics", "float3", copy)).toBe("16/4");
});

test.each([
  ["float m[16];", []],
  ["float basis[3][4]; double origin[4];", ["error argument-mismatch"]],
  ["double m[16];", ["error argument-mismatch"]],
])("a library's matrix against { %s }", (members, expected) => {
  const code = `using System.Runtime.InteropServices; using OpenTK.Mathematics;
    class N { [DllImport("lib")] static extern void f(out Matrix4 m); }`;
  expect(findings({ "lib.h": `typedef struct { ${members} } M; void f(M *m);`, "A.cs": code })).toEqual(expected);
});
