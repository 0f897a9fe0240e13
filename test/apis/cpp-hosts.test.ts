import { expect, test } from "vitest";
import { findings, fixed, twins } from "../support/project";

const onLinux = { hosts: ["x86_64-linux"] };
const kernel = (members) => `typedef struct { ${members} } Body;\nkernel void step(global Body *b) { use(b[1]); }`;
const host = (types, type = "Body") => `#include <CL/opencl.hpp>
${types}
void run(cl::Context context, cl::Program program) {
  cl::Kernel step(program, "step");
  cl::Buffer bodies(context, 0, 8 * sizeof(${type}));
  step.setArg(0, bodies);
}`;
const project = (members, types, type) => ({ "step.cl": kernel(members), "main.cpp": host(types, type) });

test.each([
  ["a base class", "int id; float mass;", "struct Item { int id; }; struct Body : Item { float mass; };"],
  ["std::array", "float4 at; int id[4];", "struct Body { std::array<float, 4> at; std::array<int, 4> id; };"],
  [
    "a float3 of its own",
    "float3 at; float4 v;",
    "class float3 { float x, y, z, pad; }; struct Body { float3 at; cl_float4 v; };",
  ],
  ["an alias of an instance", "float x, y;", "template <class T> struct Point { T x, y; }; using Body = Point<float>;"],
])("a host type with %s agrees", (_what, members, types) => {
  expect(twins(project(members, types))).toEqual(["Body ~ Body: agree"]);
});

test.each([
  ["a virtual function", "int id; float mass;", "struct Body { virtual ~Body(); int id; float mass; };", "Body.id"],
  [
    "a float3 of its own that is too small",
    "float3 at; int id;",
    "struct float3 { float x, y, z; }; struct Body { float3 at; int id; };",
    "Body.id",
  ],
])("a host type with %s differs", (_what, members, types, place) => {
  expect(findings(project(members, types), onLinux)).toEqual([`error layout-mismatch ${place}`]);
});

test.each(["virtual ~Body();", "std::shared_ptr<Body> parent;"])("a namesake with '%s' is no twin", (member) => {
  const main = `#include <CL/opencl.hpp>\nclass Body { ${member} int id; float mass, radius; }; void f(Body b) { load("step.cl"); }`;
  expect(twins({ "step.cl": kernel("int id; float mass, radius;"), "main.cpp": main })).toEqual([]);
});

test("an instance that is passed is compared on every host", () => {
  const types = "template <class T> struct Point { T x, y; };";
  expect(findings(project("long x, y;", types, "Point<int64_t>"))).toEqual([]);
  expect(findings(project("long x, y;", types, "Point<long>"))).toEqual(["error layout-mismatch Point<long>.x"]);
});

test("a kernel file that the host includes in a namespace is read as C++ there", () => {
  const files = (vector) => ({
    "step.cl": `typedef struct { int id; float4 at; } Body;
      #ifdef __OPENCL_VERSION__
      kernel void step(global Body *b) { use(b[1]); }
      #endif`,
    "main.cpp": host(`namespace dev {\n${vector}\n#include "step.cl"\n}`, "dev::Body"),
  });
  expect(twins(files("struct alignas(16) float4 { float v[4]; };"))).toEqual(["dev::Body ~ Body: agree"]);
  expect(findings(files("using float4 = std::array<float, 4>;"))).toEqual(["error layout-mismatch dev::Body.at"]);
});

test("a fix aligns a derived class's own member with alignas", () => {
  const types = "struct Item { int id; }; struct Body : Item { std::array<float, 4> at; };";
  expect(String(fixed(project("int id; float4 at;", types))["main.cpp"])).toContain(
    "{ alignas(16) std::array<float, 4> at; }",
  );
});

test("no fix edits a member that a built-in class brings", () => {
  const files = project(
    "float2 pair; float4 at;",
    "struct Body : std::pair<float, float> { float at[4]; char more; };",
  );
  expect(Object.keys(fixed(files)).filter((path) => path !== "main.cpp")).toEqual([]);
});
