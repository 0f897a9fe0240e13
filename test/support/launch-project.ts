/** Small hosts beside a fixed set of kernels, with short macros for the calls of the API. */

const OPENCL_KERNELS = `
  kernel void scale(global float *data, int count, float factor) {}
  kernel void shift(global float *data, ulong offset) {}
  kernel void quad(float4 value) {}
  kernel void tile(local float *scratch) {}`;
const OPENCL_HEAD = `#include <CL/cl.h>
  #define MAKE(name) clCreateKernel(program, name, 0)
  #define SET(k, i, v) clSetKernelArg(k, i, sizeof(v), &(v))
  #define RUN(k) clEnqueueTask(queue, k, 0, 0, 0)
  static const char *path = "k.cl";
  extern cl_program program; extern cl_command_queue queue; extern cl_mem mem;\n`;

const CUDA_KERNELS = `
  extern "C" __global__ void scale(float *data, int count, float factor) {}
  extern "C" __global__ void shift(float *data, size_t offset) {}`;
const CUDA_HEAD = `#include <cuda.h>
  #define LAUNCH(k, args) cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, args, 0)
  extern CUmodule module; extern CUdeviceptr data;
  static CUfunction get(const char *name) { CUfunction k; cuModuleGetFunction(&k, module, name); return k; }\n`;

const CPP_HEAD = ["array", "functional", "map", "string", "vector"].map((name) => `#include <${name}>\n`).join("");

/** `kind` is `c` or `cpp` for OpenCL, and `cu` for CUDA's driver. In `code`, `//- name` may start each of several files. */
export function launchProject(kind, code) {
  const head = (kind === "c" ? "" : CPP_HEAD) + (kind === "cu" ? CUDA_HEAD : OPENCL_HEAD);
  const files = kind === "cu" ? { "k.cu": CUDA_KERNELS } : { "k.cl": OPENCL_KERNELS };
  const text = code.startsWith("//- ") ? code : `//- main.${kind === "c" ? "c" : "cpp"}\n${code}`;
  for (const part of text.split(/^ *\/\/- /m).slice(1)) {
    const [name, ...lines] = part.split("\n");
    files[name] = (name.endsWith(".h") ? "" : head) + lines.join("\n");
  }
  return files;
}
