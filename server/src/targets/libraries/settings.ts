import { words } from "./library";

/** The macros by which a program changes a library's types. */

const OF_SYSTEMS =
  words(`_FILE_OFFSET_BITS _TIME_BITS _USE_32BIT_TIME_T FD_SETSIZE _GLIBCXX_DEBUG _GLIBCXX_USE_CXX11_ABI
  _DEBUG _ITERATOR_DEBUG_LEVEL _HAS_ITERATOR_DEBUGGING _SECURE_SCL _HAS_EXCEPTIONS _LIBCPP_ABI_VERSION _LIBCPP_ABI_UNSTABLE
  UNICODE _MBCS`);

export const GLM_INSTRUCTION_SETS = words("SSE2 SSE3 SSSE3 SSE41 SSE42 AVX AVX2 NEON").map((set) => `GLM_FORCE_${set}`);

const OF_GLM = [
  ...GLM_INSTRUCTION_SETS,
  ...words(`GLM_FORCE_DEFAULT_ALIGNED_GENTYPES GLM_FORCE_ALIGNED GLM_FORCE_INTRINSICS GLM_FORCE_PURE GLM_FORCE_XYZW_ONLY
    GLM_FORCE_ARCH_UNKNOWN GLM_FORCE_QUAT_DATA_WXYZ GLM_FORCE_CTOR_INIT GLM_FORCE_CXX98 GLM_FORCE_CXX03 __CUDACC__ __HIPCC__`),
];

const OF_EIGEN = words(`EIGEN_MAX_STATIC_ALIGN_BYTES EIGEN_MAX_ALIGN_BYTES EIGEN_DONT_ALIGN EIGEN_DONT_ALIGN_STATICALLY
  EIGEN_DONT_VECTORIZE EIGEN_DEFAULT_DENSE_INDEX_TYPE EIGEN_MATRIX_PLUGIN __AVX__ __AVX512F__ __CUDACC__ __HIPCC__`);

export const GLM_HEADER = /(^|\/)glm\/((gtc|gtx|ext)\/)?\w+\.hpp$|^(glm|gt[cx]\/\w+)\.hpp$/;
export const EIGEN_HEADER = /(^|\/)Eigen\/[A-Z]\w+$/;

/** Those that count where a header from outside the project is included. */
export function settingsReadBy(header: string): readonly string[] {
  if (GLM_HEADER.test(header)) return OF_GLM;
  return EIGEN_HEADER.test(header) ? OF_EIGEN : OF_SYSTEMS;
}

export function isSystemSetting(macro: string): boolean {
  return OF_SYSTEMS.includes(macro);
}

/** Whether it changes the vectors of a whole program, so that only the program's own text would set it. */
export function isProgramsChoice(macro: string): boolean {
  return macro.startsWith("GLM_FORCE_") || macro === "_XM_NO_INTRINSICS_";
}

const COMMONLY_SET = new Set(
  words(`GLM_FORCE_DEFAULT_ALIGNED_GENTYPES GLM_FORCE_INTRINSICS EIGEN_MAX_STATIC_ALIGN_BYTES EIGEN_MAX_ALIGN_BYTES
    EIGEN_DONT_ALIGN EIGEN_DONT_ALIGN_STATICALLY EIGEN_DONT_VECTORIZE _FILE_OFFSET_BITS _TIME_BITS`),
);

/** Whether builds set it so often that a layout says that it was taken to be undefined. */
export function isCommonlySet(macro: string): boolean {
  return COMMONLY_SET.has(macro);
}

/** Whether packing cannot change what a header declares. */
export function holdsNoRecord(header: string): boolean {
  return /^(c?(std(int|def|bool|align)|inttypes|limits|float|assert)(\.h)?|p(shpack\d+|oppack)\.h)$/.test(header);
}
