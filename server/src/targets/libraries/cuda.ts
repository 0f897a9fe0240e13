import { bytes, ENUM, HANDLE, hasUsualLibraries, type Library, sized, typedef, typedefStruct } from "./library";

/** The structs of CUDA's runtime and driver. Several have grown from one release to the next. */

const EXTENTS = {
  cudaDeviceProp: "1008/8",
  "cudaResourceDesc cudaFuncAttributes CUDA_RESOURCE_DESC": "144/8",
  cudaTextureDesc: "72/4",
  cudaResourceViewDesc: "112/8",
  cudaMemcpy3DParms: "160/8",
  "cudaMemsetParams CUDA_ARRAY3D_DESCRIPTOR": "40/8",
  cudaLaunchAttribute: "72/8",
  "cudaIpcMemHandle_t cudaIpcEventHandle_t CUipcMemHandle CUipcEventHandle": "64/1",
  "cudaUUID_t CUuuid": "16/1",
  CUDA_MEMCPY2D: "128/8",
  CUDA_MEMCPY3D: "200/8",
  CUDA_TEXTURE_DESC: "104/4",
  CUDA_ARRAY_DESCRIPTOR: "24/8",
  CUmemAllocationProp: "32/8",
  CUmemAccessDesc: "12/4",
};

export const cudaStructs: Library = {
  namespace: "",
  isOn: (target) => hasUsualLibraries(target) && target.pointerBits === 64 && target.dialect !== "hip",
  assumption: () => "CUDA is release 13",
  declarations: () => ({
    ...Object.fromEntries(Object.entries(EXTENTS).map(([names, extent]) => [names, typedefStruct(bytes(extent))])),
    cudaKernelNodeParams: typedefStruct(
      "void *func; dim3 gridDim, blockDim; unsigned sharedMemBytes; void **kernelParams, **extra;",
    ),
    cudaLaunchConfig_t: typedefStruct(
      "dim3 gridDim, blockDim; size_t dynamicSmemBytes; void *stream, *attrs; unsigned numAttrs;",
    ),
    cudaPointerAttributes: sized(typedefStruct, { windows: "56/8", any: "88/8" }),
    "cudaMemoryType cudaFuncCache cudaResourceType CUarray_format CUmemorytype CUfilter_mode CUaddress_mode": ENUM,
    "CUgraphicsResource CUmipmappedArray CUexternalMemory CUexternalSemaphore CUmemoryPool CUlinkState CUtexref":
      HANDLE,
    cudaError: typedef("cudaError_t"),
  }),
};
