import { expect, test } from "vitest";
import { check, fixed, twins } from "../support/project";

const project = (device: string, host: string, use = "upload(paths, sizeof(Path));"): string => `
  //- k.cl
  typedef struct { ${device} } Path;
  kernel void step(global Path *paths) { paths[1] = paths[0]; }
  //- main.cpp
  #include <maths/vectors.h>
  struct Path { ${host} };
  void run(Path *paths) { load("k.cl"); ${use} }`;

const warnings = (files: string): string[] =>
  check(files).findings.flatMap(({ severity, member }) => (severity === "info" ? [] : `${severity} ${member}`));

test.each([
  ["after a host's vector", "float4 weight; int depth, flags, pad[2];", "Vec4 weight; int flags, pad[3];", "flags"],
  ["before it", "int depth, flags; float2 at;", "int flags; Vec2 at;", "flags"],
  ["among reals that the host chooses", "REAL x, y; int tag; REAL mass;", "float x, y, mass;", "mass"],
  ["before an array that it sizes", "int tag, key; uint words[N];", "int key; unsigned words[8];", "key"],
])("a member that is added %s is a warning", (_where, device, host, member) => {
  const files = project(device, host);
  expect(warnings(files)).toEqual([`warning ${member}`]);
  expect(fixed(files)).toEqual({});
});

test("the warning says what it takes for granted", () => {
  const { findings } = check(project("int depth, flags; float2 at;", "int flags; Vec2 at;"));
  expect(findings.map(({ message }) => message).join()).toContain("takes the host's 'at' to be as on the other side");
});

test.each([
  ["the same members", "float4 weight; int flags, pad[3];", "Vec4 weight; int flags, pad[3];"],
  ["a fourth word of its own", "float4 at; float4 colour;", "Vec3 at; float radius; Vec4 colour;"],
  ["a fourth word on the device", "float at[3]; float radius;", "Vec4 at;"],
  ["a vector that may align itself", "int flags, pad[3]; float at[4];", "int flags; Vec4 at;"],
  ["one type for two lengths", "float4 at; float to[3]; int flags;", "Vec3 at; float radius; Vec3 to; int flags;"],
  ["a member with no namesake", "float4 centre; int flags, pad[3];", "Vec4 at; int flags;"],
  ["reals of the host's width", "int tag; REAL x;", "int tag; double x;"],
])("a pair with %s stays unresolved", (_what, device, host) => {
  expect(twins(project(device, host))).toEqual(["Path ~ Path: unresolved"]);
});

test("so does one whose host type is never measured", () => {
  expect(warnings(project("int depth, flags; float2 at;", "int flags; Vec2 at;", ""))).toEqual([]);
});
