import type { Language, TagKeyword } from "../../model/syntax";
import { type AddressSpace, CONST, VOLATILE } from "../../model/types";

const words = (text: string): string[] => text.split(/\s+/);

/** What a word among a declaration's specifiers means. */
export type Keyword =
  | { readonly role: "ignored" | "typedef" | "static" | "constant" | "atomic" | "typeof" | "bit-int" | "attribute" }
  | { readonly role: "scalar"; readonly word: string }
  | { readonly role: "tag"; readonly keyword: TagKeyword }
  | { readonly role: "address-space"; readonly space: AddressSpace }
  | { readonly role: "pointer-width"; readonly bits: number };

type Table = [string, Keyword][];

const all = (text: string, keyword: Keyword): Table => words(text).map((word) => [word, keyword]);
const scalars = (text: string): Table => words(text).map((word) => [word, { role: "scalar", word }]);

const common: Table = [
  ...all(
    `volatile __volatile __volatile__ __restrict __restrict__ extern register inline __inline __inline__ __forceinline
     _Noreturn _Thread_local __thread thread_local __extension__ __unaligned __w64 __sptr __uptr __cdecl _cdecl __stdcall
     _stdcall __fastcall __thiscall __vectorcall _Nullable _Nonnull _Null_unspecified`,
    { role: "ignored" },
  ),
  ["typedef", { role: "typedef" }],
  ["static", { role: "static" }],
  ...all("const __const __const__ constexpr", { role: "constant" }),
  ["_Atomic", { role: "atomic" }],
  ...all("typeof __typeof __typeof__ typeof_unqual __typeof_unqual__", { role: "typeof" }),
  ["_BitInt", { role: "bit-int" }],
  ...all("__attribute__ __attribute __declspec _declspec _Alignas alignas __asm__ __asm asm", { role: "attribute" }),
  ...scalars("void char short int long float double signed unsigned __int128 _Complex"),
  ...all("__signed __signed__", { role: "scalar", word: "signed" }),
  ...all("__complex __complex__", { role: "scalar", word: "_Complex" }),
  ["_Bool", { role: "scalar", word: "bool" }],
  ...(["struct", "union", "enum"] as const).map((keyword): Table[number] => [keyword, { role: "tag", keyword }]),
  ["__ptr32", { role: "pointer-width", bits: 32 }],
  ["__ptr64", { role: "pointer-width", bits: 64 }],
];

const SPACES = ["global", "constant", "local", "private", "generic"] as const;

const TABLES: Readonly<Record<Language, ReadonlyMap<string, Keyword>>> = {
  c: new Map([...common, ...all("restrict auto", { role: "ignored" })]),
  cpp: new Map([
    ...common,
    ...scalars("bool"),
    ...all(
      `mutable explicit virtual consteval constinit typename __host__ __device__ __forceinline__ __global__ __constant__
       __shared__ __managed__`,
      { role: "ignored" },
    ),
    ["__underlying_type", { role: "typeof" }],
    ["decltype", { role: "typeof" }],
    ["class", { role: "tag", keyword: "class" }],
  ]),
  opencl: new Map([
    ...common,
    ...scalars("bool"),
    ...all("restrict __kernel kernel __read_only read_only __write_only write_only __read_write read_write", {
      role: "ignored",
    }),
    // `generic` is an ordinary name before OpenCL C 2.0.
    ...SPACES.flatMap((space) =>
      all(space === "generic" ? "__generic" : `__${space} ${space}`, { role: "address-space", space }),
    ),
  ]),
};

export function keywordOf(word: string | undefined, language: Language): Keyword | undefined {
  if (word === undefined) return undefined;
  return TABLES[language].get(word) ?? (word.startsWith("_") && word.endsWith("_") ? annotationOf(word) : undefined);
}

const ANNOTATION =
  /^_(In|Out|Inout|Outptr|Outref|COM_Outptr|Ret|Field|Pre|Post|Prepost|Deref|Result|Const|Literal|Valid|No_competing_thread|Requires_no_locks|IRQL_requires_same|Check_return|Must_inspect_result|Reserved|Use_decl_annotations|Printf_format_string|Null_terminated|NullNull_terminated|Maybenull|Notnull|Interlocked|Frees_ptr)_(\w+_)?$/;
const TAKES_ARGUMENTS =
  /_(reads|writes|updates|size|range|(byte)?(buffer|count|cap|capcount)|satisfies|equal_to|defensive|same_lock|params|function_class)_/;
const ANNOTATION_WITH_ARGUMENTS =
  /^_(Success|When|At|(Write_g|G)uarded_by|Struct_size_bytes|Return_type_success|Function_class|(Acquires|Releases|Requires)_\w*lock\w*|Has_lock_\w+|Always|On_failure|Dispatch_type|IRQL_(raises|requires(_max|_min)?))_$/;

/** Microsoft's source annotations, such as `_In_` and `_Field_size_(count)`. Its headers define them as nothing. */
function annotationOf(word: string): Keyword | undefined {
  if (ANNOTATION.test(word)) return { role: TAKES_ARGUMENTS.test(word) ? "attribute" : "ignored" };
  return ANNOTATION_WITH_ARGUMENTS.test(word) ? { role: "attribute" } : undefined;
}

export function isAssertionKeyword(word: string | undefined): boolean {
  return word === "_Static_assert" || word === "static_assert";
}

export function isKernelKeyword(word: string, language: Language): boolean {
  return language === "opencl" ? word === "__kernel" || word === "kernel" : word === "__global__";
}

/** `CONST`, `VOLATILE` or neither. */
export function qualifierOf(word: string): number {
  if (/^(__)?const(__)?$/.test(word)) return CONST;
  return /^(__)?volatile(__)?$/.test(word) ? VOLATILE : 0;
}
