import { Unresolved } from "../../model/certainty";
import { type Library, type Platform, type Spelling, typedef, words } from "./library";
import { GLM_HEADER, GLM_INSTRUCTION_SETS } from "./settings";

/** glm's vectors, matrices and quaternions, from release 0.9.9.4 on. */

/** Whether glm can align its types, which takes Microsoft's extensions or its own use of vector instructions. */
function canAlign({ target, processor, setting }: Platform): boolean {
  const isSet = (macro: string): boolean => setting(macro) !== undefined;
  const obstacle = words(`GLM_FORCE_XYZW_ONLY GLM_FORCE_CXX98 GLM_FORCE_CXX03 GLM_FORCE_PURE GLM_FORCE_ARCH_UNKNOWN
    __CUDACC__ __HIPCC__`).find(isSet);
  if (obstacle) throw new Unresolved(`glm's releases differ on whether they align their types under ${obstacle}`);
  const isMicrosoft = target.family === "microsoft";
  if (isMicrosoft && processor !== "aarch64") return true;
  if (!GLM_INSTRUCTION_SETS.some(isSet) && !isSet("GLM_FORCE_INTRINSICS")) return isMicrosoft;
  // On Windows, how Arm's vectors fare under packing is up to each compiler's own header.
  if (processor === "x86_64" || (processor === "aarch64" && !isMicrosoft)) return true;
  throw new Unresolved(`glm's alignment on ${target.name} depends on the processor's vector instructions`);
}

function qualifiers(platform: Platform): string {
  const asked = platform.setting("GLM_FORCE_ALIGNED") ?? platform.setting("GLM_FORCE_DEFAULT_ALIGNED_GENTYPES");
  return `enum { $ = ${asked !== undefined && canAlign(platform) ? "aligned_highp" : "packed_highp"} };`;
}

const LANES = ["x", "y", "z", "w"];
const PRECISIONS = ["highp", "mediump", "lowp"];

/** Whether a class is trivial decides, on Apple silicon, if one that holds it lends its tail padding. */
function constructors(name: string, { setting }: Platform): string {
  return `typedef _Tp value_type; ${name}()${setting("GLM_FORCE_CTOR_INIT") === undefined ? " = default" : ""}; ${name}(_Tp);`;
}

function vectors(platform: Platform): string {
  const vector = (count: number, lanes: number, qualifier: string, members: string): string =>
    `template <class _Tp${qualifier === "_Qp" ? ", int _Qp" : ""}> struct alignas(_Aligned<_Tp, ${lanes}, ${qualifier}>::bytes)
     vec<${count}, _Tp, ${qualifier}> { ${constructors("vec", platform)} _Tp ${members}; };`;
  return [
    "template <int _Np, class _Tp, int _Qp = defaultp> struct vec;",
    ...[1, 2, 3, 4].map((count) => vector(count, count, "_Qp", LANES.slice(0, count).join(", "))),
    ...PRECISIONS.map((precision) => vector(3, 4, `aligned_${precision}`, "x, y, z, _padding")),
  ].join("\n");
}

/** An alignment of 0 asks for none. Releases differ on that of a vector of 32 bytes, so it is left undefined. */
const aligned = `template <class _Tp, int _Np, int _Qp, bool _If = (aligned_highp > _Qp || 16 >= sizeof(_Tp) * _Np)> struct $;
template <class _Tp, int _Np, int _Qp> struct $<_Tp, _Np, _Qp, true> {
  static constexpr int bytes = aligned_highp > _Qp ? 0 : sizeof(_Tp) * _Np;
};`;

const SCALARS: Readonly<Record<string, string>> = {
  "": "float",
  f: "float",
  d: "double",
  i: "int",
  u: "unsigned",
  b: "bool",
  f32: "float",
  f64: "double",
  ...Object.fromEntries(
    [8, 16, 32, 64].flatMap((bits) => [
      [`i${bits}`, `int${bits}_t`],
      [`u${bits}`, `uint${bits}_t`],
    ]),
  ),
};

/** Each typedef's name, with its template and all arguments but the qualifier. */
function shapesOf(prefix: string, scalar: string): [name: string, shape: string][] {
  const vecs = [1, 2, 3, 4].map((count): [string, string] => [`${prefix}vec${count}`, `vec<${count}, ${scalar}`]);
  if (scalar !== "float" && scalar !== "double") return vecs;
  const matrices = [2, 3, 4].flatMap((columns) =>
    [columns, ...[2, 3, 4].map((rows) => `${columns}x${rows}`)].map((size): [string, string] => [
      `${prefix}mat${size}`,
      `mat<${columns}, ${String(size).at(-1)}, ${scalar}`,
    ]),
  );
  return [...vecs, ...matrices, [`${prefix}quat`, `qua<${scalar}`]];
}

function typedefs(): Record<string, Spelling> {
  const all: Record<string, Spelling> = {};
  for (const [prefix, scalar] of Object.entries(SCALARS)) {
    if (/\d/.test(prefix)) all[prefix] = typedef(scalar);
    for (const [name, shape] of shapesOf(prefix, scalar)) {
      all[name] = typedef(`${shape}>`);
      if (!/^[diub]?$/.test(prefix) || name.endsWith("quat")) continue;
      for (const precision of PRECISIONS) all[`${precision}_${name}`] = typedef(`${shape}, packed_${precision}>`);
      for (const kind of ["aligned", "packed"])
        all[`${kind}_${name}`] = (platform) => (canAlign(platform) ? typedef(`${shape}, ${kind}_highp>`) : undefined);
    }
  }
  return all;
}

export const glm: Library = {
  namespace: "glm::",
  isOn: ({ system }) => system !== "opencl",
  header: GLM_HEADER,
  declarations: () => ({
    "qualifier packed_highp packed_mediump packed_lowp aligned_highp aligned_mediump aligned_lowp highp mediump lowp": `
      enum qualifier { packed_highp, packed_mediump, packed_lowp, aligned_highp, aligned_mediump, aligned_lowp,
        highp = packed_highp, mediump, lowp };`,
    defaultp: qualifiers,
    _Aligned: aligned,
    vec: vectors,
    mat: (platform) => `template <int _Cp, int _Rp, class _Tp, int _Qp = defaultp>
      struct mat { ${constructors("mat", platform)} vec<_Rp, _Tp, _Qp> value[_Cp]; };`,
    qua: (platform) => `template <class _Tp, int _Qp = defaultp> struct alignas(_Aligned<_Tp, 4, _Qp>::bytes) qua {
      ${constructors("qua", platform)}
      _Tp ${platform.setting("GLM_FORCE_QUAT_DATA_WXYZ") === undefined ? "x, y, z, w" : "w, x, y, z"};
    };`,
    tquat: "template <class _Tp, int _Qp = defaultp> using $ = qua<_Tp, _Qp>;",
    ...Object.fromEntries(
      [2, 3, 4].map((count) => [
        `tvec${count}`,
        `template <class _Tp, int _Qp = defaultp> using $ = vec<${count}, _Tp, _Qp>;`,
      ]),
    ),
    "uint8 uint16 uint32 uint64 int8 int16 int32 int64": typedef("::$_t"),
    "uint8_t uint16_t uint32_t uint64_t int8_t int16_t int32_t int64_t": typedef("::$"),
    uint: typedef("unsigned"),
    float32: typedef("float"),
    float64: typedef("double"),
    ...typedefs(),
  }),
};
