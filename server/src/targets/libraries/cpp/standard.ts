import { type Declarations, type Library, type Platform, type Spelling, typedef } from "../library";
import { containers } from "./containers";
import {
  assumedPart,
  byLibrary,
  choose,
  classOf,
  extents,
  hasOldStrings,
  pointers,
  refuse,
  tracksIterators,
  varyingClass,
} from "./implementation";

/** The C++ library, beyond the traits and small values that `headers/cpp-library.ts` declares. */

const FINAL = { heading: "final" };
const OF_TYPE = { parameters: "class _Tp" };

/** Where a class holds a string that is not written out, libstdc++'s older strings leave it unknown. */
const withNewStrings =
  <Value>(members: (platform: Platform) => Value | undefined) =>
  (platform: Platform): Value | undefined =>
    hasOldStrings(platform) ? undefined : members(platform);

const MUTEX = "pthread_mutex_t _mutex;";
const CONDITION = "pthread_cond_t _condition;";
const LLVM_SHARED_MUTEX = `${MUTEX} pthread_cond_t _gates[2]; unsigned long _state;`;
const MICROSOFT_MUTEX = extents({ msvc64: "80/8", msvc32: "48/4" });

const threads = (): Declarations => ({
  "mutex recursive_mutex": varyingClass({ gnu: MUTEX, llvm: MUTEX, microsoft: MICROSOFT_MUTEX }),
  timed_mutex: varyingClass({
    gnu: MUTEX,
    llvm: `${MUTEX} ${CONDITION} bool _locked;`,
    microsoft: "mutex _mutex; condition_variable _condition; unsigned _locked;",
  }),
  recursive_timed_mutex: varyingClass({
    gnu: MUTEX,
    llvm: `${MUTEX} ${CONDITION} ${pointers(2)}`,
    microsoft: "mutex _mutex; condition_variable _condition; unsigned _locked, _owner;",
  }),
  shared_mutex: varyingClass({ gnu: "pthread_rwlock_t _lock;", llvm: LLVM_SHARED_MUTEX, microsoft: 1 }),
  shared_timed_mutex: varyingClass({
    gnu: "pthread_rwlock_t _lock;",
    llvm: LLVM_SHARED_MUTEX,
    microsoft: "mutex _mutex; condition_variable _queues[2]; unsigned _readers, _writing;",
  }),
  condition_variable: varyingClass({
    gnu: CONDITION,
    llvm: CONDITION,
    microsoft: extents({ msvc64: "72/8", msvc32: "40/4" }),
  }),
  condition_variable_any: classOf(`condition_variable _condition; ${pointers(2)}`),
  once_flag: varyingClass({ gnu: "int _state;", llvm: 1, microsoft: 1 }),
  thread: (platform) => {
    const id = choose({ gnu: pointers(1), llvm: pointers(1), microsoft: "unsigned _number;" }, platform);
    const count = choose({ gnu: 1, llvm: 1, microsoft: 2 }, platform) ?? 0;
    return classOf(count, { types: `class id { public: id(); private: ${id} };` });
  },
  jthread: varyingClass({ gnu: 2, llvm: undefined, microsoft: 3 }),
  "stop_token stop_source": varyingClass({ gnu: 1, llvm: undefined, microsoft: 1 }),
  packaged_task: varyingClass({ gnu: 2, llvm: undefined, microsoft: 3 }, OF_TYPE),
  "future shared_future": varyingClass({ gnu: 2, llvm: 1, microsoft: 2 }, OF_TYPE),
  promise: varyingClass({ gnu: 3, llvm: 1, microsoft: 3 }, OF_TYPE),
  atomic_flag: varyingClass({ gnu: "bool _flag;", llvm: "bool _flag;", microsoft: "atomic<long> _flag;" }, FINAL),
});

const derived = (base: string): string => `class $ : public ${base} { public: $(); };`;

const errors = (): Declarations => ({
  exception: varyingClass(
    {
      gnu: "",
      llvm: "",
      microsoft: (platform) => {
        if (platform.setting("_HAS_EXCEPTIONS") !== "1") refuse("_HAS_EXCEPTIONS", platform);
        return 2;
      },
    },
    { types: "virtual ~exception();" },
  ),
  "logic_error runtime_error": varyingClass({ gnu: 1, llvm: 1, microsoft: "" }, { heading: ": public exception" }),
  "bad_alloc bad_cast": derived("exception"),
  "invalid_argument domain_error length_error out_of_range": derived("logic_error"),
  "range_error overflow_error underflow_error": derived("runtime_error"),
  system_error: classOf("error_code _code;", { heading: ": public runtime_error" }),
  exception_ptr: varyingClass({ gnu: 1, llvm: 1, microsoft: 2 }),
});

/** The sizes of the input, the output and the two-way stream, for each kind of target. */
type StreamSizes = Readonly<Record<string, string>>;

function stream(index: number, gnu: StreamSizes, llvm: StreamSizes, microsoft: StreamSizes): Spelling {
  const members = (sizes: StreamSizes) =>
    extents(
      Object.fromEntries(
        Object.entries(sizes).map(([targets, list]) => [
          targets,
          `${list.split(" ")[index]}/${targets === "linux32" ? 4 : 8}`,
        ]),
      ),
    );
  return varyingClass({ gnu: withNewStrings(members(gnu)), llvm: members(llvm), microsoft: members(microsoft) }, FINAL);
}

function streams(): Declarations {
  const all: Record<string, Spelling> = {};
  for (const [index, prefix] of ["i", "o", ""].entries()) {
    all[`${prefix}fstream`] = stream(
      index,
      { "aarch64-linux": "528 520 536", linux64: "520 512 528", linux32: "280 276 284", mingw: "472 464 480" },
      { linux64: "336 328 344", macos: "576 568 584" },
      { msvc64: "272 264 280", msvc32: "184 176 192" },
    );
    all[`${prefix}stringstream`] = stream(
      index,
      { linux32: "204 200 208", any: "384 376 392" },
      { any: "272 264 280" },
      { msvc64: "240 232 248", msvc32: "168 152 176" },
    );
    all[`${prefix || "io"}stream`] = stream(
      index,
      { linux32: "144 140 148", any: "280 272 288" },
      { any: "168 160 176" },
      { msvc64: "120 112 128", msvc32: "96 80 104" },
    );
  }
  // On 32-bit targets a wide character's padding differs.
  for (const [name, narrow] of Object.entries(all))
    all[`w${name}`] = (platform) => (platform.is64Bit && typeof narrow === "function" ? narrow(platform) : undefined);
  return {
    ...all,
    streambuf: varyingClass(
      { gnu: 7, llvm: 7, microsoft: ({ is64Bit }) => (is64Bit ? 12 : 13) },
      { types: "virtual ~streambuf();" },
    ),
    stringbuf: varyingClass(
      {
        gnu: withNewStrings(extents({ linux32: "60/4", any: "104/8" })),
        llvm: extents({ any: "104/8" }),
        microsoft: extents({ msvc64: "120/8", msvc32: "68/4" }),
      },
      FINAL,
    ),
    filebuf: varyingClass(
      {
        gnu: extents({ "aarch64-linux": "248/8", linux64: "240/8", linux32: "136/4", mingw: "192/8" }),
        llvm: extents({ linux64: "168/8", macos: "408/8" }),
        microsoft: extents({ msvc64: "152/8", msvc32: "88/4" }),
      },
      FINAL,
    ),
    streamoff: typedef("long long"),
    streamsize: byLibrary({ gnu: typedef("ptrdiff_t"), llvm: typedef("ptrdiff_t"), microsoft: typedef("long long") }),
    streampos: varyingClass(
      {
        gnu: extents({ "i386-linux": "16/4", any: "16/8" }),
        llvm: "mbstate_t _state; long long _offset;",
        microsoft: "long long _state[3];",
      },
      FINAL,
    ),
    locale: varyingClass({ gnu: 1, llvm: 1, microsoft: 2 }),
  };
}

const twister = (word: string, count: number) => `${word} _state[${count}]; size_t _index;`;
const TWISTER = twister("uint_fast32_t", 624);
const TWISTER_64 = twister("uint64_t", 312);

const others = (): Declarations => ({
  function: varyingClass(
    {
      gnu: 4,
      llvm: extents({ "aarch64-macos": "32/8", any: "48/16" }),
      microsoft: extents({ msvc64: "64/8", msvc32: "40/8" }),
    },
    OF_TYPE,
  ),
  any: varyingClass({ gnu: 2, llvm: 4, microsoft: extents({ msvc64: "64/8", msvc32: "40/8" }) }),
  "regex wregex": varyingClass(
    { gnu: 4, llvm: 8, microsoft: (platform) => (tracksIterators(platform) ? undefined : 5) },
    FINAL,
  ),
  mt19937: varyingClass({ gnu: TWISTER, llvm: TWISTER, microsoft: "unsigned _state[1250];" }),
  mt19937_64: varyingClass({ gnu: TWISTER_64, llvm: TWISTER_64, microsoft: "uint64_t _state[626];" }),
  "minstd_rand minstd_rand0": classOf("uint_fast32_t _state;"),
  default_random_engine: byLibrary({
    gnu: typedef("minstd_rand0"),
    llvm: typedef("minstd_rand"),
    microsoft: typedef("mt19937"),
  }),
  random_device: varyingClass({ gnu: TWISTER, llvm: "int _file;", microsoft: "" }, FINAL),
  uniform_int_distribution: classOf("_Tp _bounds[2];", { parameters: "class _Tp = int" }),
  uniform_real_distribution: classOf("_Tp _bounds[2];", { parameters: "class _Tp = double" }),
  normal_distribution: classOf("_Tp _numbers[3]; bool _hasSpare;", { parameters: "class _Tp = double" }),
  bernoulli_distribution: classOf("double _chance;"),
  exponential_distribution: classOf("_Tp _rate;", { parameters: "class _Tp = double" }),
  valarray: classOf(2, OF_TYPE),
});

/** A class with no data, which only ever serves as another's policy. */
const policy = (parameters: string): string => `template <${parameters}> struct $ final {};`;

/** What every implementation lays out alike, so that none need be assumed. */
const portable = (): Declarations => ({
  "less greater less_equal greater_equal equal_to": policy("class _Tp = void"),
  "hash char_traits": policy("class _Tp"),
  default_delete: "template <class _Tp> struct $ {};",
  // The libraries put the pointer and a deleter that holds data in either order, which gives one size.
  _Owning: `template <bool _Stateless> struct $ { template <class _Dp> struct _Parts { void *pointer; }; };
    template <> struct $<false> { template <class _Dp> struct _Parts { void *pointer; _Dp _deleter; }; };`,
  unique_ptr: `template <class _Tp, class _Dp = default_delete<_Tp>> struct $ {
    $();
    typename _Owning<__is_stateless(_Dp)>::template _Parts<_Dp> _parts;
  };`,
  enable_shared_from_this: classOf(2, OF_TYPE),
  initializer_list: classOf(2, OF_TYPE),
  basic_string_view: classOf(2, { parameters: "class _Tp, class _Tr = char_traits<_Tp>" }),
  wstring_view: typedef("basic_string_view<wchar_t>"),
  u16string_view: typedef("basic_string_view<char16_t>"),
  "error_code error_condition": classOf("int _value; void *_category;"),
  "unique_lock shared_lock": classOf("void *_mutex; bool _owns;", OF_TYPE),
  lock_guard: classOf(1, OF_TYPE),
  type_index: classOf(1),
  input_iterator_tag: "struct $ {};",
  output_iterator_tag: "struct $ {};",
  forward_iterator_tag: "struct $ : input_iterator_tag {};",
  bidirectional_iterator_tag: "struct $ : forward_iterator_tag {};",
  random_access_iterator_tag: "struct $ : bidirectional_iterator_tag {};",
  iterator: `template <class _Cp, class _Tp, class _Dp = ptrdiff_t, class _Pp = _Tp *, class _Rp = _Tp &> struct $ {
    typedef _Cp iterator_category; typedef _Tp value_type; typedef _Dp difference_type; typedef _Pp pointer; typedef _Rp reference;
  };`,
  memory_order: "enum class $ {};",
  unary_function: "template <class _Tp, class _Rp> struct $ { typedef _Tp argument_type; typedef _Rp result_type; };",
  binary_function: "template <class _Tp, class _Up, class _Rp> struct $ { typedef _Rp result_type; };",
  "time_t clock_t tm va_list jmp_buf fpos_t sig_atomic_t": "using ::$;",
});

const clock =
  "struct $ { typedef nanoseconds duration; typedef int64_t rep; typedef chrono::time_point<$> time_point; };";
const longDuration = (seconds: number): Spelling =>
  byLibrary({
    gnu: typedef(`duration<int64_t, ratio<${seconds}>>`),
    llvm: typedef(`duration<long, ratio<${seconds}>>`),
    microsoft: typedef(`duration<int, ratio<${seconds}>>`),
  });

const isOn: Library["isOn"] = ({ system }) => system !== "opencl";

export const cppLibraries: readonly Library[] = [
  { namespace: "std::", isOn, declarations: portable },
  assumedPart("std::", () => ({ ...containers(), ...threads(), ...errors(), ...streams(), ...others() })),
  {
    namespace: "std::chrono::",
    isOn,
    declarations: () => ({
      time_point: classOf("_Dp _since;", { parameters: "class _Cp, class _Dp = typename _Cp::duration" }),
      // Their ticks differ in length, and all have 64 bits.
      "system_clock steady_clock high_resolution_clock": clock,
    }),
  },
  assumedPart("std::chrono::", () => ({ minutes: longDuration(60), hours: longDuration(3600) })),
  assumedPart("std::filesystem::", () => ({
    path: varyingClass({
      gnu: withNewStrings(() => `string _text; ${pointers(1)}`),
      llvm: "string _text;",
      microsoft: "wstring _text;",
    }),
    "directory_iterator recursive_directory_iterator": varyingClass({ gnu: 2, llvm: undefined, microsoft: 2 }, FINAL),
    file_status: classOf("int _type, _permissions;"),
    perms: "enum class $ {};",
    file_time_type: varyingClass({ gnu: "int64_t _ticks;", llvm: "__int128 _ticks;", microsoft: "int64_t _ticks;" }),
  })),
];
