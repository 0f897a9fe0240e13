import { integer } from "../model/types";
import { commonScalars, extent, flags, type Target } from "./target";

const device = {
  side: "device",
  system: "opencl",
  family: "itanium",
  compilers: ["clang"],
  // OpenCL C reserves `long long` and `long double`, and compilers give them different sizes.
  scalars: { ...commonScalars, long: extent(8) },
  longDoubleDigits: 113,
  charIsSigned: true,
  wchar: integer("int", true),
  int64Type: "long",
  defaultAlignBits: 128,
  maxAtomicBits: 64,
  maxBitIntAlignBits: 64,
  refusesBitFields: true,
  macros: {
    ...flags("__STDC__ __ENDIAN_LITTLE__ __IMAGE_SUPPORT__"),
    __OPENCL_VERSION__: "300",
    __OPENCL_C_VERSION__: "120",
    CL_VERSION_1_0: "100",
    CL_VERSION_1_1: "110",
    CL_VERSION_1_2: "120",
    CL_VERSION_2_0: "200",
    CL_VERSION_3_0: "300",
  },
} as const;

export const openclTargets: readonly Target[] = [
  {
    ...device,
    name: "opencl64",
    description: "OpenCL C device with 64-bit addresses",
    pointerBits: 64,
    sizeType: "long",
  },
  {
    ...device,
    name: "opencl32",
    description: "OpenCL C device with 32-bit addresses",
    pointerBits: 32,
    sizeType: "int",
  },
];

/** Taken as present, and recorded as an assumption, since a device may lack any of them. */
export const OPTIONAL_EXTENSIONS: readonly string[] = [
  "cl_khr_fp64",
  "cl_khr_fp16",
  "cl_khr_byte_addressable_store",
  "cl_khr_global_int32_base_atomics",
  "cl_khr_global_int32_extended_atomics",
  "cl_khr_local_int32_base_atomics",
  "cl_khr_local_int32_extended_atomics",
  "cl_khr_int64_base_atomics",
  "cl_khr_int64_extended_atomics",
  "__opencl_c_fp64",
  "__opencl_c_int64",
];
