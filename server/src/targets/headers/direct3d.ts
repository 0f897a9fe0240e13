/** DirectXMath and the libraries around it, as far as their layouts go. A constructor makes each a class that is not plain. */

const lanes = (count: number): string => ["x", "y", "z", "w"].slice(0, count).join(", ");
const record = (name: string, members: string): string => `struct ${name} { ${name}(float); ${members} };`;
const aligned = (name: string): string => `struct alignas(16) ${name}A : ${name} { ${name}A(float); };`;

const vectors = (stem: string, type: string, counts = [2, 3, 4]): string =>
  counts.map((count) => record(`${stem}${count}`, `${type} ${lanes(count)};`)).join("\n");

const directXMath = `
#include <stdint.h>
#define XM_CALLCONV
#define XM_CONSTEXPR constexpr
#define XMGLOBALCONST const
#define XM_ALIGNED_DATA(bytes) alignas(bytes)
#define XM_ALIGNED_STRUCT(bytes) struct alignas(bytes)
namespace DirectX {
#ifdef _XM_NO_INTRINSICS_
struct XMVECTOR { float vector4_f32[4]; };
#else
typedef float XMVECTOR __attribute__((vector_size(16)));
#endif
struct XMMATRIX { XMMATRIX(float); XMVECTOR r[4]; };
typedef const XMVECTOR FXMVECTOR;
typedef const XMVECTOR &GXMVECTOR, &HXMVECTOR, &CXMVECTOR;
typedef const XMMATRIX &FXMMATRIX, &CXMMATRIX;
struct alignas(16) XMVECTORF32 { float f[4]; };
struct alignas(16) XMVECTORI32 { int i[4]; };
struct alignas(16) XMVECTORU32 { unsigned u[4]; };
${vectors("XMFLOAT", "float")} ${vectors("XMINT", "int")} ${vectors("XMUINT", "unsigned")}
${["3X3", "4X3", "3X4", "4X4"].map((shape) => record(`XMFLOAT${shape}`, `float m[${shape[0]}][${shape[2]}];`)).join("\n")}
${["2", "3", "4", "4X3", "3X4", "4X4"].map((shape) => aligned(`XMFLOAT${shape}`)).join("\n")}
}
`;

const packedVector = `
#include <DirectXMath.h>
namespace DirectX { namespace PackedVector {
typedef unsigned short HALF;
${record("XMCOLOR", "unsigned c;")}
struct alignas(4) XMHALF2 { XMHALF2(float); HALF x, y; };
} }
`;

const collision = `
#include <DirectXMath.h>
namespace DirectX {
${record("BoundingSphere", "XMFLOAT3 Center; float Radius;")}
${record("BoundingBox", "XMFLOAT3 Center, Extents;")}
${record("BoundingOrientedBox", "XMFLOAT3 Center, Extents; XMFLOAT4 Orientation;")}
}
`;

const simpleMath = `
#include <DirectXCollision.h>
#include <DirectXPackedVector.h>
namespace DirectX { namespace SimpleMath {
${[2, 3, 4].map((count) => `struct Vector${count} : XMFLOAT${count} { Vector${count}(float); };`).join("\n")}
${["Color", "Quaternion", "Plane"].map((name) => `struct ${name} : XMFLOAT4 { ${name}(float); };`).join("\n")}
struct Matrix : XMFLOAT4X4 { Matrix(float); };
} }
`;

/** The types of the old DirectX SDK, which many tutorials still use. */
const d3dxMath = `
#include <windows.h>
${vectors("D3DXVECTOR", "float")}
${record("D3DXMATRIX", "float m[4][4];")}
${record("D3DXCOLOR", "float r, g, b, a;")}
${record("D3DXQUATERNION", "float x, y, z, w;")}
`;

const headers = {
  "DirectXMath.h": directXMath,
  "DirectXColors.h": "#include <DirectXMath.h>\n",
  "DirectXPackedVector.h": packedVector,
  "DirectXCollision.h": collision,
  "SimpleMath.h": simpleMath,
  "d3dx10math.h": d3dxMath,
};

const byLowerCase = new Map(Object.keys(headers).map((name) => [name.toLowerCase(), name]));

/** Windows ignores the case of a header's name, and packages put these in folders of their own. */
export function direct3dHeaderLike(name: string): string | undefined {
  const usual = byLowerCase.get(name.toLowerCase().replace(/^directx(math|tk(12)?)\//, "")) as
    | keyof typeof headers
    | undefined;
  if (!usual) return undefined;
  return usual === name ? headers[usual] : `#include <${usual}>\n`;
}
