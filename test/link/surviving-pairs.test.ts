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

  test.each(["upload(sizeof(Body));", "DeviceArray<Body> bodies;"])("of unrelated names, with %s", (use) => {
    expect(twins(project("float mass, drag, spin;", body, use))).toEqual(["Body ~ Shape: agree"]);
    expect(findings(project(grown, body, use))).toEqual(["warning layout-mismatch Body.mass"]);
  });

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
