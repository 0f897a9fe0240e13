import { handles, including } from "./gpu-runtime";

/** OptiX 7 and later, cut down to what launch parameters and the records of a shader binding table hold. */
export const optixHeaders: Readonly<Record<string, string>> = {
  ...including("optix_device.h optix_function_table_definition.h", "optix_types.h"),
  ...including("optix_host.h", "optix_types.h", "cuda.h"),
  ...including("optix_stubs.h optix_function_table.h optix_stack_size.h", "optix_host.h"),
  "optix.h": `
#define OPTIX_VERSION 90100
#ifdef __CUDACC__
#include <optix_device.h>
#else
#include <optix_host.h>
#endif`,
  "optix_types.h": `
#include <stddef.h>
#define OPTIX_SBT_RECORD_HEADER_SIZE ((size_t)32)
#define OPTIX_SBT_RECORD_ALIGNMENT 16ull
#define OPTIX_INSTANCE_BYTE_ALIGNMENT 16ull
#define OPTIX_AABB_BUFFER_BYTE_ALIGNMENT 8ull
#define OPTIX_TRANSFORM_BYTE_ALIGNMENT 64ull
typedef __UINTPTR_TYPE__ CUdeviceptr;
typedef unsigned long long OptixTraversableHandle;
typedef unsigned OptixVisibilityMask;
${handles("OptixDeviceContext OptixModule OptixProgramGroup OptixPipeline OptixDenoiser")}
typedef struct OptixAabb { float minX, minY, minZ, maxX, maxY, maxZ; } OptixAabb;
typedef struct OptixInstance {
  float transform[12];
  unsigned instanceId, sbtOffset, visibilityMask, flags;
  OptixTraversableHandle traversableHandle;
  unsigned pad[2];
} OptixInstance;`,
};
