import { expect, test } from "vitest";
import { launchProject } from "../support/launch-project";
import { findings } from "../support/project";
import { versionOf } from "../support/versions";

const KERNELS = `typedef struct { float x, y; } Point;
  kernel void look(read_only image2d_t image, sampler_t sampler, global float *out, local double *sums) { out[0] = 1; }
  kernel void move(global Point *points) {}
  kernel void bits(global uint *words) { words[0] = as_uint(as_float(words[0]) + 1); }
  kernel void wide(global double *values) { values[0] = 1; }`;
const faultsIn = (code, kernel = "look") =>
  findings({
    ...launchProject(
      "cpp",
      `#include <CL/cl.hpp>
      void go(cl_context c, size_t n, cl_sampler sampler, int *counts, float *values) { cl_kernel k = MAKE("${kernel}"); ${code} }`,
    ),
    "k.cl": KERNELS,
  });
const BUFFER = "clCreateBuffer(c, 0, n, 0, 0)";
const IMAGE = "clCreateImage(c, 0, 0, 0, 0, 0)";

test.each([
  ["error", "a buffer for an image", `cl_mem m = [[${IMAGE}|${BUFFER}]]; SET(k, 0, m);`],
  ["error", "an image for a buffer", `cl_mem m = [[${BUFFER}|${IMAGE}]]; SET(k, 2, m);`],
  [
    "error",
    "an image of another shape",
    "cl::Kernel kernel(k); cl::[[Image2D|Image3D]] image; kernel.setArg(0, image);",
  ],
  ["error", "a buffer for a sampler", "SET(k, 1, [[sampler|mem]]);"],
  ["error", "flags for a sampler", "int flags = 0x12; SET(k, 1, [[sampler|flags]]);"],
  ["error", "a sampler for a buffer", "SET(k, 2, [[mem|sampler]]);"],
  ["error", "no local memory at all", "clSetKernelArg(k, 3, [[64|0]], NULL);"],
  ["warning", "local memory for narrower floats", "clSetKernelArg(k, 3, n * sizeof([[double|float]]), NULL);"],
  ["warning", "the same through the bindings", "cl::Kernel(k).setArg(3, cl::Local(n * sizeof([[double|float]])));"],
  [
    "warning",
    "integers that are written to a buffer of floats",
    `cl_mem m = ${BUFFER}; clEnqueueWriteBuffer(queue, m, 1, 0, n, [[values|counts]], 0, 0, 0); SET(k, 2, m);`,
  ],
  [
    "warning",
    "integers for structs of floats",
    "cl_mem m = clCreateBuffer(c, 0, n, [[values|counts]], 0); SET(k, 0, m);",
    "move",
  ],
  [
    "warning",
    "a buffer for narrower floats",
    "cl_mem m = clCreateBuffer(c, 0, n * sizeof([[double|float]]), 0, 0); SET(k, 0, m);",
    "wide",
  ],
])("%s: %s", (severity, _name, code, kernel = "look") => {
  expect(faultsIn(versionOf(code, 1), kernel)).toEqual([]);
  expect(faultsIn(versionOf(code, 2), kernel)).toEqual([`${severity} argument-mismatch`]);
});

test.each([
  ["a handle that may be an image or a buffer", `cl_mem m = n ? ${IMAGE} : ${BUFFER}; SET(k, 0, m);`, "look"],
  ["floats that the kernel takes as bits", "cl_mem m = clCreateBuffer(c, 0, n, values, 0); SET(k, 0, m);", "bits"],
  [
    "a buffer that holds integers at one time and floats at another",
    "cl_mem m = clCreateBuffer(c, 0, n, counts, 0); clEnqueueReadBuffer(queue, m, 1, 0, n, values, 0, 0, 0); SET(k, 2, m);",
    "look",
  ],
])("no fault: %s", (_name, code, kernel) => expect(faultsIn(code, kernel)).toEqual([]));
