import { expect, test } from "vitest";
import { findings } from "../support/project";

// clang 19 refuses each kernel that draws an error here, and accepts the others.
test.each([
  ["bool by value", "typedef struct { bool on; } S; kernel void k(S s) {}", ["error unportable-type S.on"]],
  [
    "size_t deep inside",
    "typedef size_t n_t; struct I { n_t n[2]; }; typedef struct { struct I i; } S; kernel void k(S s) {}",
    ["error unportable-type I.n"],
  ],
  ["a size_t parameter", "kernel void k(size_t n) {}", ["error unportable-type"]],
  ["a pointer by value", "typedef struct { global int *p; } S; kernel void k(S s) {}", ["error unportable-type S.p"]],
  ["a bit-field", "typedef struct { int a : 3; } S; kernel void k(global S *s) {}", ["error unportable-type S.a"]],
  ["long long", "typedef struct { long long a; } S; kernel void k(global S *s) {}", ["warning unportable-type S.a"]],
  [
    "bool behind a pointer",
    "typedef struct { bool on; } S; kernel void k(global S *s) {}",
    ["info unportable-type S.on"],
  ],
  ["local memory", "typedef struct { bool on; } S; kernel void k(local S *s) {}", []],
  ["a type that never crosses", "typedef struct { bool on; } S; kernel void k(global int *n) { S s; }", []],
])("%s", (_what, kernel, expected) => {
  expect(findings({ "k.cl": kernel })).toEqual(expected);
});

test("OpenCL C 2.0 accepts a pointer by value", () => {
  const host = 'void f() { load("k.cl"); clBuildProgram(p, 0, 0, "-cl-std=CL2.0", 0, 0); }';
  const kernel = "typedef struct { global int *p; } S; kernel void k(S s) {}";
  expect(findings({ "main.c": host, "k.cl": kernel })).toEqual(["info unportable-type S.p"]);
});
