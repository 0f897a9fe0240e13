/** What is known of .NET's library and of the GPU libraries: the parts that work alike for any layout. */

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Generic types that hold or pass on their arguments, and never look at their bytes. */
export const CONTAINERS = setOf(`
  List IList IReadOnlyList ICollection IReadOnlyCollection IEnumerable IEnumerator Queue Stack LinkedList HashSet
  Dictionary IDictionary IReadOnlyDictionary SortedDictionary KeyValuePair ConcurrentQueue ConcurrentDictionary
  ImmutableArray ArraySegment Span ReadOnlySpan Memory ReadOnlyMemory Nullable Lazy Task ValueTask
  Action Func Predicate Comparison EventHandler IEquatable IComparable IComparer IEqualityComparer
  ArrayView ArrayView1D ArrayView2D ArrayView3D VariableView SpecializedValue MemoryBuffer1D MemoryBuffer2D MemoryBuffer3D
  ComputeBuffer ComputeBufferBase CudaDeviceVariable CudaPageLockedHostMemory`);

/** Members that give another value, or a container of some. */
export const PASSING_MEMBERS = setOf(`
  Value Values GetValueOrDefault Result Current GetEnumerator Invoke Span AsSpan AsMemory AsReadOnly Slice Clone
  ToArray ToList First FirstOrDefault Last LastOrDefault Single ElementAt Find FindAll Peek Pop Dequeue GetRange
  Where Min Max OrderBy OrderByDescending ThenBy Skip Take Reverse Concat GetPinnableReference
  View BaseView SubView GetAsArray1D GetAsArray2D GetAsArray3D DevicePointer`);

/** Members that give nothing of the struct. */
export const CLOSING_MEMBERS = setOf(`
  Length LongLength GetLength Count Capacity IsEmpty HasValue Key Keys ContainsKey MoveNext ToString Dispose Free
  IsAllocated Add AddRange Insert RemoveAt RemoveAll Clear Fill Sort Push Enqueue ForEach TryAdd TryGetValue TryPeek TryPop
  TryDequeue Any All Exists FindIndex Select Sum Average IntLength Extent IntExtent X Y Z MemSetToZero`);

/** Members that copy between their owner and their argument, which must then be a value too. */
export const COPYING_MEMBERS = setOf("CopyTo CopyFrom CopyFromCPU CopyToCPU CopyToDevice CopyToHost");

/** Members that compare all fields, unless the struct has an `Equals` of its own. */
export const COMPARING_MEMBERS = setOf("Equals GetHashCode Contains IndexOf Remove SequenceEqual");

/**
 * What a static method does with the struct:
 * - `ignores` its layout, and gives nothing of it back, or `passes` a value back;
 * - `prints` any argument;
 * - `measures` it, `locates` it, `allocates` room of a given size, or `frees` that;
 * - `loads` it from the address in its first argument, or `stores` it at that in its second;
 * - `moves` an address by a size.
 */
export type Effect =
  "ignores" | "passes" | "prints" | "measures" | "locates" | "allocates" | "frees" | "loads" | "stores" | "moves";

const METHODS: Readonly<Record<Effect, ReadonlySet<string>>> = {
  ignores: setOf(`
    Array.Copy Array.Clear Array.Resize Array.Fill Array.Sort Array.Reverse GC.KeepAlive GC.SuppressFinalize
    Unsafe.SkipInit ArgumentNullException.ThrowIfNull`),
  passes: setOf(`
    Array.Empty Enumerable.Repeat Enumerable.Empty Task.FromResult GCHandle.Alloc CollectionsMarshal.AsSpan
    MemoryMarshal.GetReference MemoryMarshal.GetArrayDataReference`),
  prints: setOf(`
    Console.Write Console.WriteLine Error.WriteLine Out.WriteLine Debug.WriteLine Trace.WriteLine
    string.Format string.Join string.Concat String.Format String.Join String.Concat`),
  measures: setOf("Marshal.SizeOf Unsafe.SizeOf Interop.SizeOf"),
  locates: setOf("Marshal.UnsafeAddrOfPinnedArrayElement Unsafe.AsPointer"),
  allocates: setOf(`
    Marshal.AllocHGlobal Marshal.AllocCoTaskMem NativeMemory.Alloc NativeMemory.AllocZeroed NativeMemory.AlignedAlloc`),
  frees: setOf("Marshal.FreeHGlobal Marshal.FreeCoTaskMem NativeMemory.Free NativeMemory.AlignedFree"),
  loads: setOf("Marshal.PtrToStructure Marshal.DestroyStructure"),
  stores: setOf("Marshal.StructureToPtr"),
  moves: setOf("IntPtr.Add nint.Add"),
};

/** Methods of any object that give a value back, or take one as it is: LINQ's `Select`, and ILGPU's and Cloo's own. */
const PASSES_ON_ANY =
  /^(Select|Allocate[123]D\w*|Load(AutoGrouped|ImplicitlyGrouped)?(Stream)?Kernel|Launch(AutoGrouped)?)$/;
const TRANSFERS = /^(ReadFromBuffer|WriteToBuffer)$/;

export function effectOf(receiver: string, method: string): Effect | undefined {
  if (PASSES_ON_ANY.test(method)) return "passes";
  if (TRANSFERS.test(method)) return "ignores";
  return (Object.keys(METHODS) as Effect[]).find((effect) => METHODS[effect].has(`${receiver}.${method}`));
}

export const ADDRESS_TYPE = /^((System\.)?U?IntPtr|nu?int|void\*)$/;
export const INTEGER_TYPE = /^((System\.)?(U?IntPtr|U?Int(16|32|64))|n?u?int|u?long|u?short|s?byte)$/;

export const SMALL_INTEGER = /^((System\.)?(U?Int16|S?Byte)|u?short|s?byte)$/;

/** Members that call their argument with each element. */
export const CALLING_MEMBERS = setOf(`
  Select Where ForEach Sum Average Min Max Any All OrderBy OrderByDescending ThenBy Find FindAll FindIndex Exists RemoveAll`);
