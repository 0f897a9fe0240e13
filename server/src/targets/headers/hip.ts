import { enums, halves, handles, including, runtime, vectors } from "./gpu-runtime";

export const hipHeaders: Readonly<Record<string, string>> = {
  ...including("hip/hip_runtime_api.h hip/hip_cooperative_groups.h hip/hip_common.h", "hip/hip_runtime.h"),
  "hip/hip_vector_types.h": `
#include <crt/host_defines.h>
#if defined(__cplusplus)
${vectors(32)}
#elif defined(__HIP_PLATFORM_NVIDIA__)
${vectors(16)}
#else /* In C, AMD's vectors are plain structs. */
${vectors(undefined)}
#endif`,
  "hip/hip_runtime.h": `
#include <stdint.h>
#include <hip/hip_vector_types.h>
#ifdef __cplusplus
#include <bits/stdc++.h>
#endif
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
${runtime("hip")}
${handles("hipTextureObject_t hipSurfaceObject_t hipModule_t hipDeviceptr_t")}`,
  "hip/hiprtc.h": `${enums("hiprtcResult")}${handles("hiprtcProgram")}`,
  "hip/hip_fp16.h": `
#include <hip/hip_vector_types.h>
${halves("__half", "__half2", "__half_raw", "__half2_raw")}
typedef __half half;
typedef __half2 half2;`,
  "hip/hip_bf16.h": `#include <hip/hip_vector_types.h>\n${halves("__hip_bfloat16", "__hip_bfloat162", "__hip_bfloat16_raw", "__hip_bfloat162_raw")}`,
  "hip/hip_bfloat16.h": "struct hip_bfloat16 { hip_bfloat16(); unsigned short data; };",
  "hip/hip_complex.h":
    "#include <hip/hip_vector_types.h>\ntypedef float2 hipFloatComplex, hipComplex;\ntypedef double2 hipDoubleComplex;",
};

/** What hipcc knows, in both of its passes, before the first line. */
export const hipPrelude = `
#define __HIPCC__ 1
#define __HIP__ 1
#define __clang__ 1
#define __clang_major__ 19
#include <hip/hip_runtime.h>
`;
