import { describe, expect, test } from "vitest";
import { findings, twins } from "../support/project";

// No launch is in sight, so only the names can pair these.
const project = (device: string, host: string, use: string) => ({
  "k.cl": `typedef struct { ${device} } Shape; kernel void step(global Shape *all) { all[1] = all[0]; }`,
  "array.h": `#include <CL/cl.h>
    template <class T> struct DeviceArray { cl_mem memory; size_t bytes(size_t n) { return n * sizeof(T); } };`,
  "list.h": "template <class T> struct List { T *first; size_t bytes(size_t n) { return n * sizeof(T); } };",
  "main.cpp": `#include "array.h"\n#include "list.h"\n${host}\nvoid run() { load("k.cl"); ${use} }`,
});

describe("a member that is added does not dissolve a pair", () => {
  test("of near names, whose members are grouped differently", () => {
    const host = "struct ShapeData { int id, level; float matrix[4]; };";
    const use = "upload(sizeof(ShapeData));";
    const device = (more: string): string => `int id, level${more}; float m0, m1, m2, m3;`;
    expect(twins(project(device(""), host, use))).toEqual(["ShapeData ~ Shape: agree"]);
    expect(twins(project(device(", mask"), host, use))).toEqual(["ShapeData ~ Shape: diverge"]);
  });

  const body = "struct Body { float mass, drag, spin; };";
  const grown = "int mask; float mass, drag, spin;";

  test.each(["upload(sizeof(Body));", "DeviceArray<Body> bodies;", "CLWBuffer<Body> bodies;"])(
    "of unrelated names, with %s",
    (use) => {
      expect(twins(project("float mass, drag, spin;", body, use))).toEqual(["Body ~ Shape: agree"]);
      expect(findings(project(grown, body, use))).toEqual(["warning layout-mismatch Body.mass"]);
    },
  );

  test.each(["Body body;", "List<Body> bodies;"])("though a type that is only used in %s is no twin", (use) => {
    expect(twins(project(grown, body, use))).toEqual([]);
  });

  test("though coordinates alone make none", () => {
    expect(twins(project("float x, y, z, w;", "struct Point { float x, y, z; };", "f(sizeof(Point));"))).toEqual([]);
  });
});

test("a declaration that a host includes inside a class is its own twin", () => {
  const files = `
    //- payload.cl
    typedef struct { int kind; long power; } Light;
    //- shade.cl
    #include "payload.cl"
    kernel void shade(global Light *lights) { lights[1].power = 0; }
    //- main.cpp
    struct Scene {
      #include "payload.cl"
    };
    void run(Scene::Light *lights) { load("shade.cl"); }`;
  expect(findings(files)).toContain("error layout-mismatch Scene::Light.power");
});

test("classes that convert into each other are not followed round for ever", () => {
  const files = `
    //- k.cl
    typedef struct { float3 at; int kind; } Shape;
    kernel void step(global Shape *all) { all[1] = all[0]; }
    //- main.cpp
    #include <CL/cl.h>
    struct B;
    struct A { A(B b) {} };
    struct B { B(A a) {} };
    struct Shape { float at[3]; int kind; };
    void use(A a, cl_kernel k) { clSetKernelArg(k, 0, sizeof(cl_mem), 0); }
    void run(Shape *all) { load("k.cl"); upload(all, sizeof(Shape)); use(*all, clCreateKernel(0, "step", 0)); }`;
  expect(findings(files)).toEqual(["error layout-mismatch Shape.kind"]);
});

test("a namesake that is only used stays the twin when its members are regrouped", () => {
  const atom = "struct Shape { float x, y, z; int type; };";
  const use = "Shape atoms[4]; upload(atoms);";
  expect(findings(project("float3 pos; int type;", atom, use))).toEqual(["warning layout-mismatch Shape.type"]);
  expect(twins(project("float3 pos; int kind;", atom, use))).toEqual([]);
});

test("a type that fits does not stand in for a faulty one, if its name is that of another", () => {
  const files = (narrow: string): string => `
    //- k.cl
    typedef struct { uint d0, d1, d2; } int72_t;
    typedef struct { uint d0, d1, d2; } int96_t;
    kernel void step(int72_t a, int96_t b, global uint *out) { *out = a.d2 + b.d2; }
    //- main.c
    typedef struct { unsigned ${narrow}; } int72;
    typedef struct { unsigned d0, d1, d2; } int96;
    void run(int72 a, int96 b) { load("k.cl"); pass(sizeof(int72), &a); pass(sizeof(int96), &b); }`;
  expect(twins(files("d0, d1, d2"))).toEqual(["int72 ~ int72_t: agree", "int96 ~ int96_t: agree"]);
  expect(findings(files("d0, d1, d2, d3"))).toEqual(["error layout-mismatch int72.d3"]);
});

describe("a type with no twin meets a record that is left over", () => {
  const files = (device: string, host: string, use: string): string => `
    //- k.cl
    typedef struct { ${device} } Camera;
    kernel void trace(global float *out, constant Camera *camera) { *out = camera[1].range; }
    //- gui.cpp
    void open() { load("k.cl"); }
    //- manager.cpp
    #include <CL/cl.h>
    ${host}
    void set(cl_kernel chosen) { ${use} }`;
  const camera = "float view[4]; float range; int mode;";
  const grown = "float view[4]; int frame; float range; int mode;";
  const cam = "struct Cam { float r0, r1, r2, r3, range; int kind; };";
  const eye = "struct Eye { float a, b, c, d, e; int f; };";
  const pass = (index: number): string =>
    `cl_mem m = clCreateBuffer(0, 0, sizeof(Eye), 0, 0); clSetKernelArg(chosen, ${index}, sizeof m, &m);`;

  test("by a shortened name", () => {
    const use = "clCreateBuffer(0, 0, sizeof(Cam), 0, 0); Cam cam;";
    expect(twins(files(camera, cam, use))).toEqual(["Cam ~ Camera: agree"]);
    expect(findings(files(grown, cam, use))).toEqual(["warning layout-mismatch Cam.range"]);
  });

  test("by its place among the arguments of a kernel that is not known", () => {
    const host = (use: string, device = camera) => files(device, eye, `load("k.cl"); ${use}`);
    expect(twins(host(pass(1)))).toEqual(["Eye ~ Camera: agree"]);
    expect(twins(host(pass(1), grown))).toEqual(["Eye ~ Camera: diverge"]);
    expect(twins(host(pass(0)))).toEqual([]);
  });

  test.each([
    ["that is never measured", cam, "Cam cam; cl_mem m;"],
    ["that holds other things", "struct Cam { char name[16]; double range; short kind; };", "f(sizeof(Cam));"],
    ["that has a rival", `${cam} ${cam.replace("Cam", "Came")}`, "f(sizeof(Cam), sizeof(Came));"],
  ])("but none %s", (_what, host, use) => {
    expect(twins(files(grown, host, use))).toEqual([]);
  });
});

test("a namesake of a member of the kernels' own state is no fault unless the host measures it", () => {
  const files = (use: string): string => `
    //- k.cl
    typedef struct { float3 origin, direction; } Ray;
    typedef struct { Ray ray; int pixel; } Path;
    kernel void step(global Path *paths) { paths[1].ray.direction = 0; }
    //- main.cpp
    struct Ray { float origin[3], direction[3]; };
    void pick(Ray ray) { load("k.cl"); ${use} }`;
  expect(findings(files(""))).toEqual(["info layout-mismatch Ray.direction"]);
  expect(findings(files("upload(sizeof(Ray));"))).toEqual(["error layout-mismatch Ray.direction"]);
});
