import { expect, test } from "vitest";
import { findings } from "./support/project";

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
