import {
  cppClass,
  enums,
  halves,
  handles,
  including,
  namedAlignments,
  runtime,
  specifiers,
  vectors,
} from "./gpu-runtime";

/** The CUDA headers, cut down to the types that a struct or a kernel's parameter can hold. */

const FP8_PACKS = [
  ["", "unsigned char", 1],
  ["x2", "unsigned short", 2],
  ["x4", "unsigned int", 4],
] as const;

const fp8 = FP8_PACKS.map(
  ([lanes, type, bytes]) =>
    `typedef ${type} __nv_fp8${lanes}_storage_t;\n${["e4m3", "e5m2", "e8m0"].map((format) => cppClass(`__nv_fp8${lanes}_${format}`, `${type} __x;`, bytes)).join("")}`,
).join("");

const alignedComplex = "template <class _Tp> struct alignas(2 * sizeof(_Tp)) complex { complex(); _Tp real, imag; };";

/** Of libcu++, only what is laid out as its namesake in `std` is. */
const LIKE_STD =
  `array pair byte size_t ptrdiff_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t
  integral_constant bool_constant true_type false_type conditional conditional_t enable_if enable_if_t is_same is_same_v
  remove_cv remove_cv_t max min`.split(/\s+/);

const libcu = `
#include <bits/stdc++.h>
namespace cuda { namespace std {
${LIKE_STD.map((name) => `using ::std::${name};`).join("\n")}
${alignedComplex}
} }
`;

export const cudaHeaders: Readonly<Record<string, string>> = {
  ...including("host_defines.h", "crt/host_defines.h"),
  ...including(
    `cuda_runtime_api.h builtin_types.h driver_types.h device_launch_parameters.h device_functions.h vector_functions.h
     cuda_profiler_api.h cuda_gl_interop.h math_constants.h channel_descriptor.h texture_types.h cooperative_groups.h
     cooperative_groups/reduce.h cooperative_groups/memcpy_async.h cuda_pipeline.h`,
    "cuda_runtime.h",
  ),
  ...including("mma.h", "cuda_fp16.h", "cuda_bf16.h"),
  ...including("cuda_fp4.h cuda_fp6.h", "cuda_fp8.h"),
  ...including("cufftXt.h", "cufft.h"),
  ...including("cublas.h cublasLt.h", "cublas_v2.h"),
  ...including(
    "cuda/std/array cuda/std/utility cuda/std/cstdint cuda/std/cstddef cuda/std/type_traits",
    "cuda/std/complex",
  ),
  "crt/host_defines.h": specifiers,
  "vector_types.h": `#define __VECTOR_TYPES_H__\n#include <crt/host_defines.h>\n${vectors(16)}${namedAlignments}`,
  "cuda_runtime.h": `
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 13000
#include <vector_types.h>
${runtime("cuda")}
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t, cudaGraphConditionalHandle;`,
  "cuda.h": `
#define __cuda_cuda_h__
#define CUDA_VERSION 13000
#define CUDAAPI
#include <stdint.h>
#include <stdlib.h>
typedef int CUdevice;
typedef __UINTPTR_TYPE__ CUdeviceptr;
typedef unsigned long long CUtexObject, CUsurfObject, CUmemGenericAllocationHandle;
${enums("CUresult")}
${handles("CUcontext CUmodule CUfunction CUkernel CUlibrary CUstream CUevent CUarray CUgraph CUgraphExec CUgraphNode")}`,
  "nvrtc.h": `#include <stdlib.h>\n${enums("nvrtcResult")}${handles("nvrtcProgram")}`,
  "cuda_fp16.h": `
#define __CUDA_FP16_H__
#include <vector_types.h>
${halves("__half", "__half2", "__half_raw", "__half2_raw")}
#ifdef __cplusplus
typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
#endif`,
  "cuda_bf16.h": `
#define __CUDA_BF16_H__
#include <cuda_fp16.h>
${halves("__nv_bfloat16", "__nv_bfloat162", "__nv_bfloat16_raw", "__nv_bfloat162_raw")}
#ifdef __cplusplus
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif`,
  "cuda_fp8.h": `#include <cuda_bf16.h>\n${fp8}`,
  "cuComplex.h":
    "#include <vector_types.h>\ntypedef float2 cuFloatComplex, cuComplex;\ntypedef double2 cuDoubleComplex;",
  "cublas_v2.h": `#include <cuda_runtime.h>\n#include <cuComplex.h>\n#include <cuda_bf16.h>\n${handles("cublasHandle_t")}${enums("cublasStatus_t cublasOperation_t cudaDataType_t")}`,
  "cufft.h": `
#include <cuda_runtime.h>
#include <cuComplex.h>
typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;`,
  "curand.h": `#include <cuda_runtime.h>\n${handles("curandGenerator_t")}${enums("curandStatus_t")}typedef unsigned curandDirectionVectors32_t[32];`,
  "curand_kernel.h": `
#include <curand.h>
typedef struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;
typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;
typedef struct curandStateSobol32 { unsigned i, x, c, direction_vectors[32]; } curandStateSobol32_t;
typedef struct curandStateSobol64 { unsigned long long i, x, c, direction_vectors[64]; } curandStateSobol64_t;`,
  "cuda/std/complex": libcu,
  "thrust/complex.h": `#include <bits/stdc++.h>\nnamespace thrust { ${alignedComplex} }`,
};

/** What nvcc knows, in both of its passes, before the first line. */
export const cudaPrelude = `
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#ifndef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ 750
#endif
#include <cuda_runtime.h>
#include <stdlib.h>
#include <bits/stdc++.h>
`;
