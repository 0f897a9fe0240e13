import { integerLimits } from "./c-library";

/** Each OpenCL element type, with its size in bytes and the host type behind its `cl_` name. */
const ELEMENTS: readonly (readonly [name: string, bytes: number, hostType: string])[] = [
  ["char", 1, "signed char"],
  ["uchar", 1, "unsigned char"],
  ["short", 2, "short"],
  ["ushort", 2, "unsigned short"],
  ["int", 4, "int"],
  ["uint", 4, "unsigned int"],
  ["long", 8, "__INT64_TYPE__"],
  ["ulong", 8, "__UINT64_TYPE__"],
  ["half", 2, "unsigned short"],
  ["float", 4, "float"],
  ["double", 8, "double"],
];

function hostVector(element: string, bytes: number, lanes: number): string {
  const named = ["x", "y", "z", "w"].slice(0, lanes).join(", ");
  const members = `cl_${element} CL_ALIGNED(${bytes * lanes}) s[${lanes}]; struct { cl_${element} ${named}; };`;
  const names = lanes === 4 ? `cl_${element}4, cl_${element}3` : `cl_${element}${lanes}`;
  return `typedef union { ${members} } ${names};`;
}

// As in Khronos's header since 2019: no scalar carries an alignment, and under MSVC no vector does either.
const platform = `
#define __CL_PLATFORM_H
#include <stddef.h>
#include <stdint.h>
#ifdef __GNUC__
#define CL_ALIGNED(bytes) __attribute__((aligned(bytes)))
#else
#define CL_ALIGNED(bytes)
#endif
#define CL_API_ENTRY
#define CL_API_CALL
#define CL_CALLBACK
#define CL_CHAR_BIT 8
#define CL_CHAR_MAX 127
#define CL_UCHAR_MAX 255
#define CL_SHRT_MAX 32767
#define CL_USHRT_MAX 65535
#define CL_INT_MAX 2147483647
#define CL_UINT_MAX 0xffffffffU
${ELEMENTS.map(([name, , type]) => `typedef ${type} cl_${name};`).join("\n")}
${ELEMENTS.flatMap(([name, bytes]) => [2, 4, 8, 16].map((lanes) => hostVector(name, bytes, lanes))).join("\n")}
typedef unsigned int cl_GLuint, cl_GLenum;
typedef int cl_GLint;
`;

const API_TYPES: Readonly<Record<string, string>> = {
  cl_uint: `bool platform_info device_info device_mem_cache_type device_local_mem_type context_info command_queue_info
    channel_order channel_type mem_object_type mem_info image_info buffer_create_type addressing_mode filter_mode
    sampler_info pipe_info program_info program_build_info program_binary_type kernel_info kernel_arg_info
    kernel_arg_address_qualifier kernel_arg_access_qualifier kernel_work_group_info kernel_sub_group_info event_info
    command_type profiling_info kernel_exec_info khronos_vendor_id version`,
  cl_ulong: `bitfield properties device_type device_fp_config device_exec_capabilities device_svm_capabilities
    command_queue_properties device_affinity_domain queue_properties mem_flags svm_mem_flags mem_migration_flags map_flags
    kernel_arg_type_qualifier sampler_properties device_atomic_capabilities mem_properties`,
  cl_int: "build_status",
  intptr_t: "device_partition_property context_properties pipe_properties",
};

const HANDLES = "platform_id device_id context command_queue mem program kernel event sampler".split(" ");

const api = `
#define __OPENCL_CL_H
#include <CL/cl_platform.h>
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
${[10, 11, 12, 20, 21, 22, 30]
  .map((v) => `#if CL_TARGET_OPENCL_VERSION >= ${v}0\n#define CL_VERSION_${[...String(v)].join("_")} 1\n#endif`)
  .join("\n")}
#define CL_SUCCESS 0
#define CL_FALSE 0
#define CL_TRUE 1
${HANDLES.map((name) => `typedef struct _cl_${name} *cl_${name};`).join("\n")}
${Object.entries(API_TYPES)
  .map(([type, names]) => `typedef ${type} ${names.replace(/\w+/g, "cl_$&").split(/\s+/).join(", ")};`)
  .join("\n")}
typedef struct _cl_image_format { cl_channel_order image_channel_order; cl_channel_type image_channel_data_type; } cl_image_format;
typedef struct _cl_buffer_region { size_t origin; size_t size; } cl_buffer_region;
typedef struct _cl_image_desc {
  cl_mem_object_type image_type;
  size_t image_width, image_height, image_depth, image_array_size, image_row_pitch, image_slice_pitch;
  cl_uint num_mip_levels, num_samples;
  union { cl_mem buffer; cl_mem mem_object; };
} cl_image_desc;
`;

const withApi = (guard: string): string => `#define ${guard}\n#include <CL/cl.h>\n`;

/** Each of these classes wraps one handle. */
const WRAPPERS = "Platform Context CommandQueue Program Kernel Event Sampler Memory Buffer Image1D Image2D Image3D";

const bindings = `namespace cl {
${WRAPPERS.replace(/\w+/g, "class $& { public: $&(); protected: void *object_; };")}
class Device { public: Device(); protected: void *object_; bool referenceCountable_; };
typedef ::size_t size_type;
template <class _Tp, size_type _Np> using array = ::std::array<_Tp, _Np>;
}
`;

const khronos: Readonly<Record<string, string>> = {
  "cl_platform.h": platform,
  "cl.h": api,
  "cl_version.h": "#define __CL_VERSION_H\n",
  "opencl.h": withApi("__OPENCL_H"),
  "cl_ext.h": withApi("__CL_EXT_H"),
  "cl_gl.h": withApi("__OPENCL_CL_GL_H"),
  "cl_gl_ext.h": withApi("__OPENCL_CL_GL_EXT_H"),
  "cl_half.h": "#include <CL/cl_platform.h>\n",
  "cl.hpp": `${withApi("CL_HPP_")}#include <vector>\n${bindings}`,
  "cl2.hpp": "#include <CL/cl.hpp>\n",
  "opencl.hpp": "#include <CL/cl.hpp>\n",
};

export const openclHostHeaders: Readonly<Record<string, string>> = Object.fromEntries(
  Object.entries(khronos).flatMap(([name, text]) => [
    [`CL/${name}`, text],
    [`OpenCL/${name}`, `#include <CL/${name}>\n`],
  ]),
);

const deviceVector = (element: string, lanes: number): string =>
  `typedef ${element} ${element}${lanes} __attribute__((ext_vector_type(${lanes})));`;

const DEVICE_CONSTANTS = {
  ...{ FLT_DIG: 6, FLT_MANT_DIG: 24, FLT_MAX_10_EXP: 38, FLT_MAX_EXP: 128, FLT_RADIX: 2 },
  ...{ DBL_DIG: 15, DBL_MANT_DIG: 53, DBL_MAX_10_EXP: 308, DBL_MAX_EXP: 1024, HALF_DIG: 3, HALF_MANT_DIG: 11 },
};

/** Macros that code may test for. Their values are floating-point or the compiler's choice, so they stay unknown. */
const DEVICE_NAMES = [
  ...["FLT", "DBL", "HALF"].flatMap((type) =>
    ["MAX", "MIN", "EPSILON", "MIN_EXP", "MIN_10_EXP"].map((limit) => `${type}_${limit}`),
  ),
  ..."E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2"
    .split(" ")
    .flatMap((name) => [`M_${name}`, `M_${name}_F`]),
  ..."MAXFLOAT HUGE_VALF HUGE_VAL INFINITY NAN FP_ILOGB0 FP_ILOGBNAN".split(" "),
  ...`LOCAL_MEM_FENCE GLOBAL_MEM_FENCE NORMALIZED_COORDS_TRUE NORMALIZED_COORDS_FALSE FILTER_NEAREST FILTER_LINEAR
    ADDRESS_NONE ADDRESS_CLAMP ADDRESS_CLAMP_TO_EDGE ADDRESS_REPEAT ADDRESS_MIRRORED_REPEAT`
    .split(/\s+/)
    .map((name) => `CLK_${name}`),
];

/** What an OpenCL C compiler knows before the first line. */
export const openclPrelude = `
${integerLimits}
#define offsetof(type, member) __builtin_offsetof(type, member)
${Object.entries(DEVICE_CONSTANTS)
  .map(([name, value]) => `#define ${name} ${value}`)
  .join("\n")}
${DEVICE_NAMES.map((name) => `#define ${name} ${name}`).join("\n")}
#define NULL ((void *)0)
#define __kernel_exec(size, type) __kernel
#define kernel_exec(size, type) __kernel
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef _Float16 half;
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
${ELEMENTS.flatMap(([name]) => [2, 3, 4, 8, 16].map((lanes) => deviceVector(name, lanes))).join("\n")}
${"int uint long ulong half float double size_t ptrdiff_t intptr_t uintptr_t"
  .split(" ")
  .map((name) => `typedef _Atomic(${name}) atomic_${name};`)
  .join("\n")}
typedef atomic_int atomic_flag;
typedef uint cl_mem_fence_flags;
`;
