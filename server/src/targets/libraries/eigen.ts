import { Unresolved } from "../../model/certainty";
import { hasUsualLibraries, type Library, type Platform, typedef } from "./library";
import { EIGEN_HEADER } from "./settings";

/** Eigen's dense matrices and arrays, and its rotations and transforms. */

/** The most to which Eigen aligns an array of fixed size, in bytes. */
function mostAlignment({ setting, processor }: Platform): string {
  const isSet = (macro: string): boolean => setting(macro) !== undefined;
  const given = setting("EIGEN_MAX_STATIC_ALIGN_BYTES");
  if (given !== undefined) return given;
  if (isSet("EIGEN_DONT_ALIGN") || isSet("EIGEN_DONT_ALIGN_STATICALLY")) return "0";
  const most = setting("EIGEN_MAX_ALIGN_BYTES");
  if (most === "0") return "0";
  const isWide = isSet("__AVX__");
  const isForGpu = isSet("__CUDACC__") || isSet("__HIPCC__");
  if (most !== undefined || processor === "riscv64" || isSet("EIGEN_DONT_VECTORIZE") || (isWide && isForGpu))
    throw new Unresolved("Eigen's releases align its matrices differently under these settings");
  if (isSet("__AVX512F__")) return "64";
  return isWide ? "32" : "16";
}

/** The largest power of two that divides the size, from 16 up to the most. The option 2 is `DontAlign`. */
function alignment(platform: Platform): string {
  const most = mostAlignment(platform);
  if (!/^(0|16|32|64)$/.test(most)) throw new Unresolved(`structlens does not follow an alignment of ${most} in Eigen`);
  const choices = [64, 32, 16].filter((bytes) => bytes <= Number(most));
  return `template <size_t _Np, int _Op> constexpr int $ =
    (_Op & 2) != 0 ? 0 : ${choices.map((bytes) => `_Np % ${bytes} == 0 ? ${bytes} : `).join("")}0;`;
}

/** A fixed size with a lower bound of its own, and a size of zero, are left undefined. */
function dense({ setting }: Platform): string {
  const added = ["EIGEN_MATRIX_PLUGIN", "EIGEN_DEFAULT_DENSE_INDEX_TYPE"].find((macro) => setting(macro) !== undefined);
  if (added) throw new Unresolved(`structlens does not follow ${added}`);
  return `template <class _Tp, int _Rp, int _Cp, int _Op = 0, int _Mr = _Rp, int _Mc = _Cp>
  struct $ { typedef _Tp Scalar; $(); protected: _Storage<_Tp, _Rp, _Cp, _Op, _Mr == _Rp && _Mc == _Cp && _Rp * _Cp != 0> m_storage; };`;
}

const STORAGE = `template <class _Tp, int _Rp, int _Cp, int _Op, bool _Plain, bool _Fixed = (_Rp > 0 && _Cp > 0)> struct $;
template <class _Tp, int _Rp, int _Cp, int _Op> struct $<_Tp, _Rp, _Cp, _Op, true, true> {
  alignas(_Alignment<sizeof(_Tp) * _Rp * _Cp, _Op>) _Tp array[_Rp * _Cp];
};
template <class _Tp, int _Rp, int _Cp, int _Op> struct $<_Tp, _Rp, _Cp, _Op, true, false> {
  _Tp *data;
  ptrdiff_t lengths[(_Rp == -1) + (_Cp == -1)];
};`;

function typedefs(): Record<string, string> {
  const all: Record<string, string> = {};
  for (const [suffix, scalar] of Object.entries({ i: "int", f: "float", d: "double" })) {
    for (const size of ["2", "3", "4", "X"]) {
      const count = size === "X" ? -1 : size;
      all[`Vector${size}${suffix}`] = typedef(`Matrix<${scalar}, ${count}, 1>`);
      all[`RowVector${size}${suffix}`] = typedef(`Matrix<${scalar}, 1, ${count}>`);
      all[`Matrix${size}${suffix}`] = typedef(`Matrix<${scalar}, ${count}, ${count}>`);
      all[`Array${size}${suffix}`] = typedef(`Array<${scalar}, ${count}, 1>`);
      all[`Array${size}${size}${suffix}`] = typedef(`Array<${scalar}, ${count}, ${count}>`);
      all[`AlignedBox${size}${suffix}`] = typedef(`AlignedBox<${scalar}, ${count}>`);
      if (size === "X") continue;
      all[`Matrix${size}X${suffix}`] = typedef(`Matrix<${scalar}, ${size}, -1>`);
      all[`MatrixX${size}${suffix}`] = typedef(`Matrix<${scalar}, -1, ${size}>`);
    }
    if (suffix === "i") continue;
    all[`Quaternion${suffix}`] = typedef(`Quaternion<${scalar}>`);
    all[`AngleAxis${suffix}`] = typedef(`AngleAxis<${scalar}>`);
    for (const mode of ["Isometry", "Affine", "AffineCompact", "Projective"])
      for (const size of [2, 3]) all[`${mode}${size}${suffix}`] = typedef(`Transform<${scalar}, ${size}, ${mode}>`);
  }
  return all;
}

export const eigen: Library = {
  namespace: "Eigen::",
  isOn: hasUsualLibraries,
  header: EIGEN_HEADER,
  declarations: () => ({
    Dynamic: "const int $ = -1;",
    Index: typedef("ptrdiff_t"),
    "ColMajor RowMajor AutoAlign DontAlign": "enum { ColMajor = 0, RowMajor = 1, AutoAlign = 0, DontAlign = 2 };",
    "Isometry Affine AffineCompact Projective":
      "enum { Isometry = 1, Affine = 2, AffineCompact = 18, Projective = 32 };",
    _Alignment: alignment,
    _Storage: STORAGE,
    "Matrix Array": dense,
    Vector: "template <class _Tp, int _Np> using $ = Matrix<_Tp, _Np, 1>;",
    Quaternion:
      "template <class _Tp, int _Op = 0> class $ { public: $(); protected: Matrix<_Tp, 4, 1, _Op> m_coeffs; };",
    AngleAxis: "template <class _Tp> class $ { public: $(); protected: Matrix<_Tp, 3, 1> m_axis; _Tp m_angle; };",
    AlignedBox: "template <class _Tp, int _Np> class $ { public: $(); protected: Matrix<_Tp, _Np, 1> m_min, m_max; };",
    Transform: `template <class _Tp, int _Np, int _Mode, int _Op = 0>
      class $ { public: $(); protected: Matrix<_Tp, _Mode == AffineCompact ? _Np : _Np + 1, _Np + 1, _Op> m_matrix; };`,
    aligned_allocator: "template <class _Tp> struct $ final { $(); };",
    ...typedefs(),
  }),
};
