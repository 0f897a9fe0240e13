/** The functions outside a project whose dealings with memory are known. Any other is a use that cannot be followed. */

/**
 * What each parameter is for:
 * - `data`: memory that is read or written, and `size`: how much of it. Two sizes are multiplied.
 * - `buffer`: a device's buffer, and `offset`: a place in it.
 * - `out`: a pointer that receives new memory, and `outBuffer`: one that receives a new buffer.
 * - `outKernel`: a pointer that receives the kernel that is named last.
 * - `align`: the alignment of new memory.
 * - `any`: an object or a pointer, whose size the callee has no need of or takes from its type.
 * - `callback`: a function that is called with the data.
 * - `-`: nothing to do with the record.
 */
export type Role =
  "data" | "size" | "buffer" | "offset" | "out" | "outBuffer" | "outKernel" | "align" | "any" | "callback" | "-";

export interface KnownFunction {
  readonly roles: readonly Role[];
  /** `heap` is memory that is aligned only as `malloc` does it, and `first` is its first argument. */
  readonly returns?: "heap" | "memory" | "buffer" | "first";
  /** Set if it must not be given the whole record at all. One member at a time does no harm. */
  readonly harm?: string;
}

type Row = readonly [names: string, roles: string, more?: Omit<KnownFunction, "roles">];

const C_LIBRARY: readonly Row[] = [
  ["malloc alloca _alloca", "size", { returns: "heap" }],
  ["calloc", "size size", { returns: "heap" }],
  ["realloc", "data size", { returns: "heap" }],
  ["reallocarray", "data size size", { returns: "heap" }],
  ["aligned_alloc memalign", "align size", { returns: "memory" }],
  ["_aligned_malloc _mm_malloc", "size align", { returns: "memory" }],
  ["posix_memalign", "out align size"],
  ["free _aligned_free _mm_free", "any"],
  ["memcpy memmove", "data data size", { returns: "first" }],
  ["memset", "data - size", { returns: "first" }],
  ["bzero ZeroMemory", "data size"],
  ["qsort", "data - size callback"],
  ["bsearch", "data data - size callback", { returns: "first" }],
  ["memcmp", "data data size", { harm: "is also compared byte by byte, padding and all" }],
  ["fread", "data size size", { harm: "is also read from a file" }],
  ["fwrite", "data size size", { harm: "is also written to a file" }],
  ["read pread", "- data size", { harm: "is also read from a file" }],
  ["write pwrite", "- data size", { harm: "is also written to a file" }],
  ["recv recvfrom", "- data size", { harm: "is also received over a network" }],
  ["send sendto", "- data size", { harm: "is also sent over a network" }],
];

const DEVICE_APIS: readonly Row[] = [
  ["vkCmdPushConstants", "- - - offset size data"],
  ["vkCmdUpdateBuffer", "- - offset size data"],
  ["glBufferData glNamedBufferData glBufferStorage glNamedBufferStorage", "- size data"],
  ["glBufferSubData glNamedBufferSubData", "- offset size data"],
  ["glBindBufferRange", "- - - offset size"],
  ["clCreateBuffer", "- - size data", { returns: "buffer" }],
  ["clCreateBufferWithProperties", "- - - size data", { returns: "buffer" }],
  ["clEnqueueWriteBuffer clEnqueueReadBuffer", "- buffer - offset size data"],
  ["clEnqueueCopyBuffer", "- buffer buffer offset offset size"],
  ["clEnqueueFillBuffer", "- buffer - - offset size"],
  ["clEnqueueMapBuffer", "- buffer - - offset size", { returns: "memory" }],
  ["clEnqueueUnmapMemObject", "- - any"],
  ["clSetKernelArg", "- - size data"],
  ["clSetKernelArgSVMPointer", "- - any"],
  ["clSVMAlloc", "- - size", { returns: "memory" }],
  ["clSVMFree clEnqueueSVMUnmap", "- any"],
  ["clEnqueueSVMMap", "- - - data size"],
  ["clEnqueueSVMMemcpy", "- - data data size"],
  [
    "cudaMalloc cudaMallocManaged cudaMallocHost cudaHostAlloc cudaMallocAsync hipHostMalloc cuMemAllocHost",
    "out size",
  ],
  ["cudaMemcpy cudaMemcpyAsync", "data data size"],
  [
    "cudaMemcpyToSymbol cudaMemcpyToSymbolAsync cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync",
    "data data size offset",
  ],
  ["cudaMemset cudaMemsetAsync", "data - size"],
  ["cudaHostRegister cudaMemPrefetchAsync", "data size"],
  ["cudaFree cudaFreeAsync cudaFreeHost cudaHostUnregister hipHostFree cuMemFreeHost", "any"],
  ["cudaLaunchKernel", "- - - any"],
  ["cuModuleGetFunction hipModuleGetFunction", "outKernel"],
  ["cuMemAlloc", "outBuffer size"],
  ["cuMemcpyHtoD cuMemcpyHtoDAsync hipMemcpyHtoD", "buffer data size"],
  ["cuMemcpyDtoH cuMemcpyDtoHAsync hipMemcpyDtoH", "data buffer size"],
  ["cuLaunchKernel hipModuleLaunchKernel", "- - - - - - - - - any"],
];

/** Khronos's C++ bindings, and streams. */
const METHODS: readonly Row[] = [
  ["enqueueWriteBuffer enqueueReadBuffer", "buffer - offset size data"],
  ["enqueueCopyBuffer", "buffer buffer offset offset size"],
  ["enqueueMapBuffer", "buffer - - offset size", { returns: "memory" }],
  ["enqueueUnmapMemObject", "- any"],
  ["read", "data size", { harm: "is also read from a file" }],
  ["write", "data size", { harm: "is also written to a file" }],
];

function tableOf(rows: readonly Row[]): Map<string, KnownFunction> {
  return new Map(
    rows.flatMap(([names, roles, more]) =>
      names.split(" ").map((name) => [name, { roles: roles.split(" ") as Role[], ...more }] as const),
    ),
  );
}

const [cLibrary, deviceApis, methods] = [tableOf(C_LIBRARY), tableOf(DEVICE_APIS), tableOf(METHODS)];

function deviceApi(name: string): KnownFunction | undefined {
  return deviceApis.get(name) ?? deviceApis.get(name.replace(/^hip/, "cuda"));
}

/** A project that defines one of these has only a loader or a stand-in for the real one. */
export function isDeviceApi(name: string): boolean {
  return deviceApi(name) !== undefined;
}

/** `hasSize` chooses among the overloads of the C++ bindings. */
export function knownFunction(name: string, isMethod: boolean, hasSize: boolean): KnownFunction | undefined {
  if (name === "setArg") return { roles: hasSize ? ["-", "size", "data"] : ["-", "any"] };
  if (name === "Buffer")
    return {
      roles: hasSize ? ["-", "-", "size", "data"] : ["any", "any", "any"],
      returns: hasSize ? "buffer" : undefined,
    };
  if (name === "Local") return { roles: ["size"] };
  return deviceApi(name) ?? (isMethod ? methods : cLibrary).get(name);
}

/** Algorithms and the methods of containers, which go by type. These give an object or an iterator. */
export const GIVES_OBJECT =
  /^(c?r?(begin|end)|data|get|release|at|front|back|top|value|find(_if(_not)?)?|insert|emplace\w*|try_emplace|erase|remove_if|unique|(lower|upper)_bound|(min|max)(_element)?|move|forward|c?ref|next|prev|addressof|(back_)?inserter|make_(unique|shared|pair|tuple|optional)|raw_pointer_cast|device_pointer_cast|subspan|(stable_)?partition|rotate|copy(_n|_if)?|transform)$/;

/** And these give something else. */
export const GIVES_OTHER =
  /^(s?size|empty|capacity|count(_if)?|contains|clear|reserve|resize|shrink_to_fit|assign|reset|swap|push(_back|_front)?|pop(_back|_front)?|has_value|(stable_|partial_)?sort|nth_element|reverse|shuffle|fill(_n)?|generate(_n)?|iota|for_each|(all|any|none)_of|equal|accumulate|distance|is_(sorted|partitioned)|erase_if|binary_search|(make|push|pop|sort)_heap|inplace_merge|assert|hipLaunchKernelGGL)$/;

/** Functions that print a value, or that read or write a member's own text or number. */
export const PRINTS = /^(f|s|sn)?printf$/;
export const STAYS_IN_MEMBER =
  /^((f|s)?scanf|str(n?(cpy|cat|len|dup|(case)?cmp)|lcpy|r?chr|str|to(d|f|u?ll?|k)|c?spn)|f?puts|fgets|ato[ifl]|string)$/;
/** Those among them that are told how far to go. */
export const TAKES_LENGTH = /^(str[nl](?!en$)\w+|snprintf|fgets|string)$/;

/** Functions to which a buffer is only a handle. */
export const TAKES_HANDLE = /^(cl(Release|Retain)MemObject|cuMemFree(Async)?|(f|s|sn)?printf)$/;

/** Where the containers and algorithms are at home. Another library's `vector` or `copy` may do anything. */
export const STANDARD_NAMESPACE = /^(std|ranges|thrust|cl|)$/;
