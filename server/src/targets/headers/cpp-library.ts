/**
 * The C++ library's templates that can shape a layout. A type is defined only where libstdc++, libc++ and Microsoft's
 * library, as far as a target has them, lay it out alike. Names are reserved ones, out of reach of a project's macros.
 */

const lines = <Item>(items: readonly Item[], line: (item: Item) => string): string => items.map(line).join("\n");
const words = (text: string): string[] => text.split(/\s+/);

const test = (name: string, value: string, parameters = "_Tp"): string => {
  const heading = `template <${parameters.replace(/\w+/g, "class $&")}>`;
  return `${heading} struct ${name} : bool_constant<(${value})> {};
${heading} constexpr bool ${name}_v = ${name}<${parameters}>::value;`;
};

/** A trait that gives a type: the plain answer, and then one for each pattern. */
const transformation = (name: string, plain: string, patterns: Readonly<Record<string, string>> = {}): string => {
  const heading = (pattern: string): string =>
    `template <${pattern.includes("_Tp") ? "class _Tp" : ""}${pattern.includes("_Np") ? ", size_t _Np" : ""}>`;
  return `template <class _Tp> struct ${name} { typedef ${plain} type; };
${lines(Object.entries(patterns), ([pattern, type]) => `${heading(pattern)} struct ${name}<${pattern}> { typedef ${type} type; };`)}
template <class _Tp> using ${name}_t = typename ${name}<_Tp>::type;`;
};

const ofSameSize = (sign: string): string =>
  `conditional_t<sizeof(_Tp) == 1, ${sign} char, conditional_t<sizeof(_Tp) == 2, ${sign} short,
   conditional_t<sizeof(_Tp) == 4, ${sign} int, conditional_t<sizeof(_Tp) == sizeof(long), ${sign} long,
   conditional_t<sizeof(_Tp) == 8, ${sign} long long, ${sign} __int128>>>>>`;

const withSign = (sign: string): string =>
  transformation(
    `make_${sign}`,
    ofSameSize(sign),
    Object.fromEntries([
      ["const _Tp", `const typename make_${sign}<_Tp>::type`],
      ...["long", "long long"].flatMap((name) => [name, `unsigned ${name}`].map((each) => [each, `${sign} ${name}`])),
    ]),
  );

/** It derives from the first argument whose value is not `goesOn`, or else from the last. */
const junction = (name: string, goesOn: boolean): string => `
template <class... _Ts> struct ${name} : bool_constant<${goesOn}> {};
template <class _Tp> struct ${name}<_Tp> : _Tp {};
template <class _Tp, class _Up, class... _Ts>
struct ${name}<_Tp, _Up, _Ts...> : conditional_t<bool(_Tp::value) == ${goesOn}, ${name}<_Up, _Ts...>, _Tp> {};
template <class... _Ts> constexpr bool ${name}_v = ${name}<_Ts...>::value;`;

const typeTraits = `
template <class _Tp, _Tp _Vp> struct integral_constant {
  static constexpr _Tp value = _Vp;
  typedef _Tp value_type;
  typedef integral_constant type;
};
template <bool _Vp> using bool_constant = integral_constant<bool, _Vp>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;
template <bool _If, class _Tp, class _Up> struct conditional { typedef _Tp type; };
template <class _Tp, class _Up> struct conditional<false, _Tp, _Up> { typedef _Up type; };
template <bool _If, class _Tp, class _Up> using conditional_t = typename conditional<_If, _Tp, _Up>::type;
template <bool _If, class _Tp = void> struct enable_if {};
template <class _Tp> struct enable_if<true, _Tp> { typedef _Tp type; };
template <bool _If, class _Tp = void> using enable_if_t = typename enable_if<_If, _Tp>::type;
template <class... _Ts> using void_t = void;
${transformation("type_identity", "_Tp")}
${transformation("add_const", "const _Tp")}
${transformation("remove_const", "_Tp", { "const _Tp": "_Tp" })}
${transformation("remove_volatile", "_Tp", { "volatile _Tp": "_Tp" })}
${transformation("remove_cv", "remove_const_t<remove_volatile_t<_Tp>>")}
${transformation("remove_reference", "_Tp", { "_Tp &": "_Tp", "_Tp &&": "_Tp" })}
${transformation("remove_cvref", "remove_cv_t<remove_reference_t<_Tp>>")}
${transformation("remove_pointer", "_Tp", { "_Tp *": "_Tp", "_Tp *const": "_Tp", "_Tp *volatile": "_Tp", "_Tp *const volatile": "_Tp" })}
${transformation("remove_extent", "_Tp", { "_Tp[]": "_Tp", "_Tp[_Np]": "_Tp" })}
${transformation("remove_all_extents", "_Tp", { "_Tp[]": "typename remove_all_extents<_Tp>::type", "_Tp[_Np]": "typename remove_all_extents<_Tp>::type" })}
${transformation("add_pointer", "remove_reference_t<_Tp> *")}
${transformation("underlying_type", "__underlying_type(_Tp)")}
${withSign("signed")}
${withSign("unsigned")}
${test("is_same", "false", "_Tp, _Up")}
template <class _Tp> struct is_same<_Tp, _Tp> : true_type {};
${test("is_base_of", "__is_base_of(_Tp, _Up)", "_Tp, _Up")}
${lines(words("class union enum integral floating_point signed unsigned polymorphic empty"), (name) => test(`is_${name}`, `__is_${name}(_Tp)`))}
${test("is_arithmetic", "is_integral_v<_Tp> || is_floating_point_v<_Tp>")}
${test("is_void", "is_same_v<remove_cv_t<_Tp>, void>")}
${test("is_const", "!is_same_v<remove_const_t<_Tp>, _Tp>")}
${test("is_pointer", "!is_same_v<remove_pointer_t<_Tp>, _Tp>")}
${test("is_reference", "!is_same_v<remove_reference_t<_Tp>, _Tp>")}
${test("is_array", "!is_same_v<remove_extent_t<_Tp>, _Tp>")}
${test("negation", "!_Tp::value")}
${junction("conjunction", true)}
${junction("disjunction", false)}
${transformation("decay", "conditional_t<is_array_v<remove_reference_t<_Tp>>, remove_extent_t<remove_reference_t<_Tp>> *, remove_cvref_t<_Tp>>")}
template <class _Tp, class _Up> struct _Common { typedef decltype(_Tp() + _Up()) type; };
template <class _Tp> struct _Common<_Tp, _Tp> { typedef _Tp type; };
template <class _Tp, class... _Ts> struct common_type { typedef decay_t<_Tp> type; };
template <class _Tp, class _Up, class... _Ts>
struct common_type<_Tp, _Up, _Ts...> : common_type<typename _Common<decay_t<_Tp>, decay_t<_Up>>::type, _Ts...> {};
template <class... _Ts> using common_type_t = typename common_type<_Ts...>::type;
template <class _Tp> struct alignment_of : integral_constant<size_t, alignof(_Tp)> {};
template <class _Tp> constexpr size_t alignment_of_v = alignof(_Tp);
template <class _Tp> struct extent : integral_constant<size_t, 0> {};
template <class _Tp, size_t _Np> struct extent<_Tp[_Np]> : integral_constant<size_t, _Np> {};
template <class _Tp> constexpr size_t extent_v = extent<_Tp>::value;
template <size_t _Np, size_t _Al> struct aligned_storage { struct type { alignas(_Al) unsigned char bytes[_Np]; }; };
template <size_t _Np, size_t _Al> using aligned_storage_t = typename aligned_storage<_Np, _Al>::type;
template <class _Tp, _Tp... _Vs> struct integer_sequence { static constexpr size_t size() { return sizeof...(_Vs); } };
template <size_t... _Vs> using index_sequence = integer_sequence<size_t, _Vs...>;
template <size_t _Np, size_t... _Vs> struct _Counting : _Counting<_Np - 1, _Np - 1, _Vs...> {};
template <size_t... _Vs> struct _Counting<0, _Vs...> { typedef index_sequence<_Vs...> type; };
template <size_t _Np> using make_index_sequence = typename _Counting<_Np>::type;
template <class... _Ts> using index_sequence_for = make_index_sequence<sizeof...(_Ts)>;
`;

const extreme = (name: string, choice: string): string => `
template <class _Tp> constexpr _Tp ${name}(_Tp _a) { return _a; }
template <class _Tp, class... _Ts> constexpr _Tp ${name}(_Tp _a, _Tp _b, _Ts... _rest) { return ${name}<_Tp>(${choice}, _rest...); }`;

const numbers = `
${extreme("max", "_a < _b ? _b : _a")}
${extreme("min", "_b < _a ? _b : _a")}
template <class _Tp, bool _If = is_integral_v<_Tp> && !is_same_v<_Tp, bool>> struct _Limits;
template <class _Tp> struct _Limits<_Tp, true> {
  static constexpr bool is_signed = is_signed_v<_Tp>, is_integer = true;
  static constexpr int digits = sizeof(_Tp) * 8 - is_signed;
  static constexpr _Tp max() { return ((_Tp(1) << (digits - 1)) - 1) * 2 + 1; }
  static constexpr _Tp min() { return is_signed ? -max() - 1 : 0; }
};
template <class _Tp> struct numeric_limits : _Limits<_Tp> {};
`;

const vocabulary = `
template <class _Tp, size_t _Np> struct array { typedef _Tp value_type; _Tp elements[_Np]; };
template <class _Tp> struct array<_Tp, 0>;
template <class _Tp> struct tuple_size;
template <class _Tp> struct tuple_size<const _Tp> : tuple_size<_Tp> {};
template <class _Tp, size_t _Np> struct tuple_size<array<_Tp, _Np>> : integral_constant<size_t, _Np> {};
template <class _Tp> constexpr size_t tuple_size_v = tuple_size<_Tp>::value;
template <class _Tp> struct _Length : tuple_size<_Tp> {};
template <class _Tp, size_t _Np> struct _Length<_Tp[_Np]> : integral_constant<size_t, _Np> {};
template <class _Tp> constexpr size_t size(const _Tp &_all) { return _Length<_Tp>::value; }
template <class _Tp, class _Up> struct pair { typedef _Tp first_type; typedef _Up second_type; pair(); _Tp first; _Up second; };
template <class _Tp> struct complex { typedef _Tp value_type; complex(); _Tp real, imag; };
template <class _Tp, bool _If = sizeof(_Tp) <= 8 && (sizeof(_Tp) & (sizeof(_Tp) - 1)) == 0> struct _Atomic_value;
template <class _Tp> struct _Atomic_value<_Tp, true> { alignas(sizeof(_Tp)) _Tp value; };
template <class _Tp> struct atomic : _Atomic_value<_Tp> { typedef _Tp value_type; atomic(); };
${lines(
  Object.entries({
    bool: "bool",
    char: "char",
    uchar: "unsigned char",
    short: "short",
    ushort: "unsigned short",
    int: "int",
    uint: "unsigned",
    long: "long",
    llong: "long long",
  }),
  ([name, type]) => `typedef atomic<${type}> atomic_${name};`,
)}
typedef atomic<unsigned long> atomic_ulong;
typedef atomic<unsigned long long> atomic_ullong;
${lines([..."8 16 32 64".split(" ").flatMap((bits) => [`int${bits}_t`, `uint${bits}_t`]), "size_t", "ptrdiff_t", "intptr_t", "uintptr_t"], (name) => `typedef atomic<${name}> atomic_${name};`)}
template <class _Tp> struct optional final { typedef _Tp value_type; optional(); struct { union { char none; _Tp value; }; bool engaged; }; };
${lines(["shared_ptr", "weak_ptr"], (name) => `template <class _Tp> struct ${name} { ${name}(); void *pointer, *control; };`)}
template <class _Tp> struct reference_wrapper { reference_wrapper(_Tp &); _Tp *pointer; };
template <class _Tp> struct allocator { allocator(); };
struct monostate {};
typedef decltype(nullptr) nullptr_t;
constexpr size_t dynamic_extent = size_t(-1);
template <class _Tp, size_t _Np = dynamic_extent> struct span final { span(); _Tp *data; };
template <class _Tp> struct span<_Tp, dynamic_extent> { span(); _Tp *data; size_t size; };
struct string_view { string_view(); size_t words[2]; };
template <size_t _Np, bool _If = (_Np > 0)> struct _Bits;
#if defined(_MSC_VER)
template <size_t _Np> struct _Bits<_Np, true> { conditional_t<_Np <= 32, uint32_t, uint64_t> words[(_Np + 63) / 64]; };
#else
template <size_t _Np> struct _Bits<_Np, true> { unsigned long words[(_Np - 1) / (sizeof(long) * 8) + 1]; };
#endif
template <size_t _Np> struct bitset : _Bits<_Np> { bitset(); };
template <intmax_t _Np, intmax_t _Dp = 1> struct ratio;
${lines(Object.entries({ nano: 1e9, micro: 1e6, milli: 1e3 }), ([name, count]) => `typedef ratio<1, ${count}> ${name};`)}
namespace filesystem {}
namespace chrono {
template <class _Tp, class _Up = ratio<1>> struct duration { typedef _Tp rep; duration() = default; duration(_Tp); private: _Tp count; };
${lines(["nano", "micro", "milli"], (name) => `typedef duration<int64_t, ${name}> ${name}seconds;`)}
typedef duration<int64_t> seconds;
}
`;

export const cppLibrary = `
#include <cstddef>
#include <cstdint>
namespace std {
${typeTraits}
${numbers}
${vocabulary}
}
`;
