import { expect, test } from "vitest";
import { findings } from "../support/project";

const launching = (code) =>
  findings({
    "k.cl": "kernel void k(int count, float scale) {}",
    "k.cpp": `#include <CL/cl.h>
      void run(cl_program program, cl_command_queue queue, int count, float scale) {
        cl_kernel k = clCreateKernel(program, "k", 0);
        int i = 0;
        clSetKernelArg(k, i, sizeof count, &count);
        ${code}
        clEnqueueTask(queue, k, 0, 0, 0);
      }`,
  });
const SET_SCALE = "clSetKernelArg(k, i, sizeof scale, &scale);";

test.each([
  ["a lambda that is handed over", `retry([&] { i++; }); ${SET_SCALE}`],
  ["a stream", `std::cin >> i; ${SET_SCALE}`],
  ["std::tie", `std::tie(i, count) = next(); ${SET_SCALE}`],
])("an index may be changed by %s", (_, code) => expect(launching(code)).toEqual([]));

test("a lambda that is handed over may set an argument", () => {
  expect(launching("retry([&] { clSetKernelArg(k, 1, sizeof scale, &scale); });")).toEqual([]);
  expect(launching("retry([&] { wait(count); });")).toEqual(["error argument-mismatch"]);
});

const storing = (code) =>
  findings({ "k.cu": `__global__ void k(float *p, float4 v) { ${code} *(float4 *)(p + at) = v; }` });

test("a constant may stand on either side of a test that picks one thread", () => {
  expect(storing("int at = threadIdx.x; if (0 < at) return;")).toEqual([]);
  expect(storing("int at = threadIdx.x; if (8 < at) return;")).toEqual(["warning misaligned-access"]);
});

test("a loop over a range may change it through a reference", () => {
  expect(storing("int a[2] = {1, 1}; for (int &x : a) x *= 4; int at = a[1];")).toEqual([]);
  expect(storing("int a[2] = {1, 1}; for (int x : a) x *= 4; int at = a[1];")).toEqual(["warning misaligned-access"]);
});

test.each([
  [
    "the right of && may not run",
    "int at = 4; v.x > 0 && (at = 1); if (v.x > 0) return;",
    "int at = 4; 1 && (at = 1);",
  ],
  ["a static variable outlives its call", "static int at = 1; if (v.x > 0) { at = 4; return; }", "int at = 1;"],
  [
    "the members of a union overlap",
    "union { int a; unsigned b; } u; u.a = 1; u.b = 4; int at = u.a;",
    "struct { int a; unsigned b; } u; u.a = 1; u.b = 4; int at = u.a;",
  ],
  [
    "a narrow integer wraps",
    "unsigned char c = 255; c += 1; int at = c / 256;",
    "unsigned short c = 255; c += 1; int at = c / 256;",
  ],
])("%s", (_, sound, faulty) => {
  expect(storing(sound)).toEqual([]);
  expect(storing(faulty)).toEqual(["warning misaligned-access"]);
});
