import { SourceFile } from "../model/source";
import { mathsFiles } from "./dotnet-maths";

/**
 * The library types that C# projects lean on, as far as their layout goes. Types that are opaque to other languages
 * are declared as bytes, and `layout/dotnet/intrinsics.ts` gives their alignment.
 */

const each = (names: string, declare: (name: string) => string): string => names.split(" ").map(declare).join("\n");
const classes = (names: string): string => each(names, (name) => `class ${name} {}`);
const interfaces = (names: string): string => each(names, (name) => `interface ${name} {}`);
const bytes = (name: string, count: number): string => `struct ${name} { fixed byte bytes[${count}]; }`;
const numbered = (count: number, item: (number: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => item(index + 1));
const typeParameters = (count: number): string => `<${numbered(count, (n) => `T${n}`).join()}>`;
const matrix = (rows: number, columns: number): string =>
  numbered(rows, (row) => numbered(columns, (column) => `M${row}${column}`).join()).join();
const AUTO = "[StructLayout(3)]";

const tuple = (count: number): string =>
  `${AUTO} struct ValueTuple${typeParameters(count)} { ${numbered(count, (n) => `T${n} ${n < 8 ? `Item${n}` : "Rest"};`).join(" ")} }`;

const RUNTIME = `
namespace System {
${each("Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double IntPtr UIntPtr Void", (name) => `struct ${name} {}`)}
${classes("Object String Array Type Exception Uri Version Random Delegate MulticastDelegate Lazy<T> WeakReference WeakReference<T>")}
${interfaces("IDisposable IComparable IComparable<T> IEquatable<T> IFormatProvider")}
delegate void Action(); delegate void EventHandler(); delegate void EventHandler<T>(); delegate void Predicate<T>();
${numbered(16, (n) => `delegate void Action${typeParameters(n)}(); delegate void Func${typeParameters(n)}();`).join("\n")}
${numbered(8, tuple).join("\n")}
struct Nullable<T> { bool hasValue; T value; T Value => value; }
${bytes("Decimal", 16)}
struct Guid { int a; short b, c; fixed byte d[8]; }
struct TimeSpan { long ticks; }
${AUTO} struct DateTime { ulong dateData; }
${AUTO} struct DateTimeOffset { DateTime dateTime; short offsetMinutes; }
enum DayOfWeek {} enum DateTimeKind {} enum TypeCode {} enum ConsoleColor {}
struct Index { int value; }
struct Range { Index Start, End; }
struct Memory<T> { object owner; int index, length; }
struct ReadOnlyMemory<T> { object owner; int index, length; }
struct ArraySegment<T> { T[] array; int offset, count; }
ref struct Span<T> { ref T reference; int length; }
ref struct ReadOnlySpan<T> { ref T reference; int length; }
#if NET5_0_OR_GREATER
struct Half { ushort value; }
#endif
#if NET6_0_OR_GREATER
struct DateOnly { int dayNumber; }
struct TimeOnly { long ticks; }
#endif
#if NET7_0_OR_GREATER
${bytes("Int128", 16)} ${bytes("UInt128", 16)}
#endif
}
namespace System.Collections { ${classes("ArrayList BitArray Hashtable")} ${interfaces("IEnumerable IEnumerator IList")} }
namespace System.Collections.Generic {
${classes("List<T> Dictionary<K,V> HashSet<T> Queue<T> Stack<T> LinkedList<T> SortedSet<T> SortedDictionary<K,V>")}
${interfaces("IEnumerable<T> IEnumerator<T> ICollection<T> IList<T> IReadOnlyList<T> IReadOnlyCollection<T> ISet<T>")}
${interfaces("IDictionary<K,V> IReadOnlyDictionary<K,V> IComparer<T> IEqualityComparer<T>")}
struct KeyValuePair<K,V> { K key; V value; }
}
namespace System.Collections.Immutable { struct ImmutableArray<T> { T[] array; } }
namespace System.Drawing {
struct Point { int X, Y; } struct PointF { float X, Y; }
struct Size { int Width, Height; } struct SizeF { float Width, Height; }
struct Rectangle { int X, Y, Width, Height; } struct RectangleF { float X, Y, Width, Height; }
}
namespace System.IO { ${classes("Stream TextReader TextWriter")} }
namespace System.Reflection { ${classes("Assembly FieldInfo MemberInfo MethodBase MethodInfo PropertyInfo")} }
namespace System.Text { ${classes("StringBuilder Encoding")} struct Rune { uint value; } }
namespace System.Threading { struct CancellationToken { object source; } }
namespace System.Threading.Tasks { ${classes("Task Task<T>")} }
namespace System.Numerics {
struct Vector2 { float X, Y; } struct Vector3 { float X, Y, Z; } struct Vector4 { float X, Y, Z, W; }
struct Quaternion { float X, Y, Z, W; } struct Plane { Vector3 Normal; float D; }
struct Matrix3x2 { float ${matrix(3, 2)}; } struct Matrix4x4 { float ${matrix(4, 4)}; }
struct Complex { double Real, Imaginary; }
struct Vector<T> {}
}
namespace System.Runtime.CompilerServices {
#if NET10_0_OR_GREATER
${numbered(15, (n) => `[InlineArray(${n + 1})] struct InlineArray${n + 1}<T> { T element; }`).join("\n")}
#endif
}
namespace System.Runtime.Intrinsics {
${bytes("Vector64<T>", 8)} ${bytes("Vector128<T>", 16)} ${bytes("Vector256<T>", 32)}
#if NET8_0_OR_GREATER
${bytes("Vector512<T>", 64)}
#endif
}
namespace System.Runtime.InteropServices {
${classes("SafeHandle CriticalHandle")} class SafeBuffer : SafeHandle {}
struct CLong {} struct CULong {} struct NFloat {}
struct GCHandle { nint handle; }
struct HandleRef { object wrapper; nint handle; }
enum LayoutKind { Sequential = 0, Explicit = 2, Auto = 3 }
enum CharSet { None = 1, Ansi, Unicode, Auto }
enum StringMarshalling { Custom, Utf8, Utf16 }
enum UnmanagedType { Bool = 2, I1, U1, I2, U2, I4, U4, I8, U8, R4, R8, Currency = 15, BStr = 19, LPStr, LPWStr, LPTStr,
  ByValTStr, IUnknown = 25, IDispatch, Struct, Interface, SafeArray, ByValArray, SysInt, SysUInt, VBByRefStr = 34,
  AnsiBStr, TBStr, VariantBool, FunctionPtr, AsAny = 40, LPArray = 42, LPStruct, CustomMarshaler, Error, IInspectable,
  HString, LPUTF8Str }
}
namespace System.Runtime.InteropServices.ComTypes { struct FILETIME { int dwLowDateTime, dwHighDateTime; } }
namespace Microsoft.Win32.SafeHandles {
${each("SafeFileHandle SafeWaitHandle SafeProcessHandle SafeHandleZeroOrMinusOneIsInvalid SafeHandleMinusOneIsInvalid", (name) => `class ${name} : System.Runtime.InteropServices.SafeHandle {}`)}
}`;

const AXES = ["X", "X, Y", "X, Y, Z"];
const DENSE_STRIDES = [
  "struct Dense {}",
  "struct DenseX { int YStride; } struct DenseY { int XStride; }",
  "struct DenseXY { int YStride, ZStride; } struct DenseZY { int XStride, YStride; }",
];

const ILGPU = `
namespace ILGPU {
struct Half { ushort RawValue; }
struct ArrayView<T> { object buffer; long index, length; }
struct VariableView<T> { ArrayView<T> BaseView; }
${numbered(
  3,
  (n) => `struct Index${n}D { int ${AXES[n - 1]}; } struct LongIndex${n}D { long ${AXES[n - 1]}; }
class Stride${n}D { struct Infinite {} struct General { Index${n}D StrideExtent; } ${DENSE_STRIDES[n - 1]} }`,
).join("\n")}
}
namespace ILGPU.Runtime {
${numbered(3, (n) => `struct ArrayView${n}D<T, TStride> { ArrayView<T> BaseView; LongIndex${n}D Extent; TStride Stride; }`).join("\n")}
struct SpecializedValue<T> { T Value; }
}`;

const LANES = ["x", "x, y", "x, y, z", "x, y, z, w"];
const CUDA_SCALARS = { char: "sbyte", uchar: "byte", short: "short", ushort: "ushort", int: "int", uint: "uint" };

const MANAGED_CUDA = `
namespace ManagedCuda { ${classes("CudaContext CudaKernel CudaDeviceVariable<T> CudaPitchedDeviceVariable<T> CudaPageLockedHostMemory<T>")} }
namespace ManagedCuda.BasicTypes { struct SizeT { nuint value; } struct CUdeviceptr { SizeT Pointer; } }
namespace ManagedCuda.VectorTypes {
${Object.entries({ ...CUDA_SCALARS, float: "float" })
  .flatMap(([name, scalar]) => numbered(4, (n) => `struct ${name}${n} { ${scalar} ${LANES[n - 1]}; }`))
  .join("\n")}
struct double1 { double x; } struct double2 { double x, y; } struct dim3 { uint x, y, z; }
struct cuFloatComplex { float real, imag; } struct cuDoubleComplex { double real, imag; }
}`;

const OPENCL = `
namespace Cloo { ${classes("ComputeProgram ComputeKernel ComputeCommandQueue ComputeMemory ComputeBuffer<T> ComputeBufferBase<T> ComputeSubBuffer<T>")} }
namespace OpenCL.Net { class Cl {} interface IMem<T> {} }`;

export const libraryFiles: readonly SourceFile[] = [
  new SourceFile("<.NET>", RUNTIME),
  new SourceFile("<ILGPU>", ILGPU),
  new SourceFile("<ManagedCuda>", MANAGED_CUDA),
  new SourceFile("<OpenCL bindings>", OPENCL),
  ...mathsFiles,
];
