import { SourceFile } from "../model/source";

/**
 * The vectors, matrices and colours of the engines and graphics libraries, as far as their layout goes.
 * `scripts/compare-dotnet-library.mjs` holds them against the libraries' own source.
 */

const SIZES = [2, 3, 4];

const forSizes = (declare: (size: number) => string): string => SIZES.map(declare).join("\n");
const axes = (names: string, size: number): string => [...names].slice(0, size).join();
const series = (stem: string, count: number): string => Array.from({ length: count }, (_, at) => stem + at).join();

const UNITY_ENGINE = `
namespace UnityEngine {
${forSizes((size) => `struct Vector${size} { float ${axes("xyzw", size)}; }`)}
struct Vector2Int { int m_X, m_Y; } struct Vector3Int { int m_X, m_Y, m_Z; }
struct Quaternion { float x, y, z, w; }
struct Matrix4x4 { float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33; }
struct Color { float r, g, b, a; }
[StructLayout(2)] struct Color32 {
  [FieldOffset(0)] int rgba;
  [FieldOffset(0)] byte r; [FieldOffset(1)] byte g; [FieldOffset(2)] byte b; [FieldOffset(3)] byte a;
}
struct Rect { float m_XMin, m_YMin, m_Width, m_Height; } struct RectInt { int m_XMin, m_YMin, m_Width, m_Height; }
struct Bounds { Vector3 m_Center, m_Extents; } struct BoundsInt { Vector3Int m_Position, m_Size; }
struct Plane { Vector3 m_Normal; float m_Distance; }
struct Ray { Vector3 m_Origin, m_Direction; } struct Ray2D { Vector2 m_Origin, m_Direction; }
}`;

/** A matrix is named by its rows and then its columns, and stored by columns. */
function unityFamily(scalar: string): string {
  const prefix = scalar === "bool" ? "[MarshalAs(4)]" : "";
  return forSizes(
    (rows) => `struct ${scalar}${rows} { ${prefix} ${scalar} ${axes("xyzw", rows)}; }
${forSizes((columns) => `struct ${scalar}${rows}x${columns} { ${scalar}${rows} ${series("c", columns)}; }`)}`,
  );
}

const UNITY_MATHEMATICS = `
namespace Unity.Mathematics {
${["bool", "int", "uint", "float", "double"].map(unityFamily).join("\n")}
struct half { ushort value; }
${forSizes((size) => `struct half${size} { half ${axes("xyzw", size)}; }`)}
struct quaternion { float4 value; }
struct RigidTransform { quaternion rot; float3 pos; } struct AffineTransform { float3x3 rs; float3 t; }
}`;

const openTkVectors = (scalar: string, suffix: string): string =>
  forSizes((size) => `struct Vector${size}${suffix} { ${scalar} ${axes("XYZW", size)}; }`);

/** A matrix is stored by rows. */
function openTkFamily(scalar: string, suffix: string): string {
  const matrix = (rows: number, columns: number): string => {
    const shape = rows === columns ? rows : `${rows}x${columns}`;
    return `struct Matrix${shape}${suffix} { Vector${columns}${suffix} ${["Row1", "Row2", "Row3", "Row4"].slice(0, rows).join()}; }`;
  };
  return `${openTkVectors(scalar, suffix)}
${forSizes((rows) => forSizes((columns) => matrix(rows, columns)))}
struct Quaternion${suffix} { Vector3${suffix} Xyz; ${scalar} W; }`;
}

const OPENTK_TYPES = `${openTkFamily("float", "")} ${openTkFamily("double", "d")}
struct Half { ushort bits; } ${openTkVectors("Half", "h")}`;
const OPENTK_COLOUR = "struct Color4 { float R, G, B, A; }";

/** OpenTK 4 moved the types of OpenTK 3 into a namespace of their own. */
const OPENTK = `
namespace OpenTK { ${OPENTK_TYPES} }
namespace OpenTK.Graphics { ${OPENTK_COLOUR} }
namespace OpenTK.Mathematics {
${OPENTK_TYPES} ${OPENTK_COLOUR} ${openTkVectors("int", "i")}
${["2", "2d", "2i", "3", "3d", "3i"].map((kind) => `struct Box${kind} { Vector${kind} _min, _max; }`).join("\n")}
}`;

const silkMatrix = (rows: number, columns: number): string =>
  `struct Matrix${rows}X${columns}<T> { Vector${columns}D<T> ${["Row1", "Row2", "Row3", "Row4"].slice(0, rows).join()}; }`;

const SILK = `
namespace Silk.NET.Maths {
${forSizes((size) => `struct Vector${size}D<T> { T ${axes("XYZW", size)}; }`)}
${forSizes((rows) => forSizes((columns) => silkMatrix(rows, columns)))}
struct Box3D<T> { Vector3D<T> Min, Max; }
}`;

const floats = (name: string, count: number): string => `struct ${name} { float ${series("M", count)}; }`;

/** Unlike Unity's, its `Color` is four bytes. */
const SHARPDX = `
namespace SharpDX {
${openTkVectors("float", "")} 
struct Color { byte R, G, B, A; } struct Color3 { float Red, Green, Blue; }
struct Int3 { int X, Y, Z; } struct Int4 { int X, Y, Z, W; } struct Bool4 { int iX, iY, iZ, iW; }
struct Color4 { float Red, Green, Blue, Alpha; } struct Quaternion { float X, Y, Z, W; }
${floats("Matrix", 16)} ${floats("Matrix3x3", 9)} ${floats("Matrix3x2", 6)}
}
namespace SharpDX.Mathematics.Interop {
${forSizes((size) => `struct RawVector${size} { float ${axes("XYZW", size)}; }`)}
struct RawBool { int boolValue; } struct RawColor4 { float R, G, B, A; } ${floats("RawMatrix", 16)}
}`;

const VORTICE = `
namespace Vortice.Mathematics {
${forSizes((size) => `struct Int${size} { int ${axes("XYZW", size)}; } struct UInt${size} { uint ${axes("XYZW", size)}; }`)}
struct Color3 { float R, G, B; }
}
namespace SharpGen.Runtime { struct RawBool { int boolValue; } }`;

export const mathsFiles: readonly SourceFile[] = [
  new SourceFile("<UnityEngine>", UNITY_ENGINE),
  new SourceFile("<Unity.Mathematics>", UNITY_MATHEMATICS),
  new SourceFile("<OpenTK>", OPENTK),
  new SourceFile("<Silk.NET.Maths>", SILK),
  new SourceFile("<SharpDX>", SHARPDX),
  new SourceFile("<Vortice>", VORTICE),
];
