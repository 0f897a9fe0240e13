import { type Declarations, type Platform, type Spelling, typedef } from "../library";
import {
  byLibrary,
  type Choices,
  choose,
  classOf,
  hasOldStrings,
  pointers,
  refuse,
  tracksIterators,
} from "./implementation";

/** Strings and containers. A container has a layout only while its allocator, comparison and hash hold no data. */

/** So many pointers, and more of them in Microsoft's debug build. */
const debugAdds =
  (release: number, added: number) =>
  (platform: Platform): number =>
    release + (tracksIterators(platform) ? added : 0);

const ONE_POINTER: Choices<number> = { gnu: 1, llvm: 1, microsoft: debugAdds(1, 2) };

/** libc++'s reverse iterators hold a second iterator, which they no longer use. */
function iterators(count: number | undefined, platform: Platform): string {
  const reversed = `${count} * ${choose({ gnu: 1, llvm: 2, microsoft: 1 }, platform)}`;
  return Object.entries({ iterator: `${count}`, reverse_iterator: reversed })
    .flatMap(([name, size]) =>
      [name, `const_${name}`].map(
        (each) => `struct ${each} ${name === "iterator" ? "" : "final"} { ${each}(); ${pointers(size)} };`,
      ),
    )
    .join(" ");
}

const SIZES = "typedef size_t size_type; typedef ptrdiff_t difference_type;";

interface Kind {
  readonly parameters: string;
  readonly types: string;
  /** A constant that is 1, or that is unresolved if a policy holds data. */
  readonly policies: string;
}

const SEQUENCE: Kind = {
  parameters: "class _Tp, class _Al = allocator<_Tp>",
  types: "typedef _Tp value_type;",
  policies: "__require_stateless(_Al)",
};

const keyed = (isMap: boolean, isHashed: boolean): Kind => {
  const value = isMap ? "pair<const _Kp, _Tp>" : "_Kp";
  const policies = isHashed ? "class _Hp = hash<_Kp>, class _Cp = equal_to<_Kp>" : "class _Cp = less<_Kp>";
  return {
    parameters: `class _Kp, ${isMap ? "class _Tp, " : ""}${policies}, class _Al = allocator<${value}>`,
    types: `typedef _Kp key_type; typedef ${value} value_type; ${isMap ? "typedef _Tp mapped_type;" : ""}`,
    policies: `__require_stateless(_Al) * __require_stateless(_Cp)${isHashed ? " * __require_stateless(_Hp)" : ""}`,
  };
};

function count(choices: Choices<number>, platform: Platform): number {
  const gnu = (): number | undefined => {
    refuse("_GLIBCXX_DEBUG", platform);
    return choose(choices, platform);
  };
  const other = (): number | undefined => choose(choices, platform);
  return choose({ gnu, llvm: other, microsoft: other }, platform) ?? 0;
}

const container =
  ({ parameters, types, policies }: Kind, size: Choices<number>, iteratorSize = ONE_POINTER): Spelling =>
  (platform) =>
    classOf(pointers(`${count(size, platform)} * ${policies}`), {
      parameters,
      types: `${types} ${SIZES} ${iterators(count(iteratorSize, platform), platform)}`,
    });

/** Its first member shows what it holds, for those who follow a vector to its elements. */
function vector(platform: Platform): string {
  const rest = count({ gnu: 2, llvm: 2, microsoft: debugAdds(2, 1) }, platform);
  const ofBits = count({ gnu: 5, llvm: 3, microsoft: debugAdds(4, 2) }, platform);
  const types = `${SEQUENCE.types} ${SIZES} ${iterators(count(ONE_POINTER, platform), platform)}`;
  return `${classOf(`_Tp *_begin; ${pointers(`${rest} * ${SEQUENCE.policies}`)}`, { ...SEQUENCE, types })}
  template <class _Al> class $<bool, _Al> { public: $(); ${SIZES} private: ${pointers(`${ofBits} * ${SEQUENCE.policies}`)} };`;
}

const string: Spelling = (platform) => {
  const local = "16 / sizeof(void *)";
  const size = choose<string>(
    {
      gnu: () => (hasOldStrings(platform) ? "1" : `2 + ${local}`),
      llvm: "3",
      microsoft: () => `${debugAdds(2, 1)(platform)} + ${local}`,
    },
    platform,
  );
  return classOf(pointers(`(${size}) * __require_stateless(_Al)`), {
    parameters: "class _Tp, class _Tr = char_traits<_Tp>, class _Al = allocator<_Tp>",
    types: `typedef _Tp value_type; ${SIZES} ${iterators(choose(ONE_POINTER, platform), platform)}`,
  });
};

const adapter = (members: string, parameters: string): string =>
  classOf(members, { parameters, types: `typedef _Tp value_type; ${SIZES}` });

/** Each element is a base of its own, the last one first, and so may use the padding after another. */
const GNU_TUPLE = `template <class... _Ts> struct $ { $(); };
template <class _Tp> struct $<_Tp> : _Element<0, _Tp> { $(); };
template <class _Tp, class _Up, class... _Ts>
struct $<_Tp, _Up, _Ts...> : $<_Up, _Ts...>, _Element<1 + sizeof...(_Ts), _Tp> { $(); };`;
const MICROSOFT_TUPLE = `template <class... _Ts> struct $ { $(); };
template <class _Tp, class... _Ts> struct $<_Tp, _Ts...> : $<_Ts...> { $(); _Narrow<_Tp> _first; };`;
const LLVM_TUPLE = "template <class... _Ts> struct $ { $(); _Elements<index_sequence_for<_Ts...>, _Ts...> _values; };";

const variant = (index: string): string =>
  `template <class... _Ts> class $ final { public: $(); private: _Either<_Ts...> _value; ${index} _index; };`;

export const containers = (): Declarations => ({
  basic_string: string,
  string: typedef("basic_string<char>"),
  wstring: typedef("basic_string<wchar_t>"),
  u8string: typedef("basic_string<char8_t>"),
  u16string: typedef("basic_string<char16_t>"),
  u32string: typedef("basic_string<char32_t>"),
  vector,
  list: container(SEQUENCE, {
    gnu: (platform) => (hasOldStrings(platform) ? 2 : 3),
    llvm: 3,
    microsoft: debugAdds(2, 1),
  }),
  forward_list: container(SEQUENCE, { gnu: 1, llvm: 1, microsoft: debugAdds(1, 1) }),
  deque: container(SEQUENCE, { gnu: 10, llvm: 6, microsoft: 5 }, { gnu: 4, llvm: 2, microsoft: 3 }),
  "map multimap": container(keyed(true, false), { gnu: 6, llvm: 3, microsoft: debugAdds(2, 1) }),
  "set multiset": container(keyed(false, false), { gnu: 6, llvm: 3, microsoft: debugAdds(2, 1) }),
  "unordered_map unordered_multimap": container(keyed(true, true), { gnu: 7, llvm: 5, microsoft: debugAdds(8, 2) }),
  "unordered_set unordered_multiset": container(keyed(false, true), { gnu: 7, llvm: 5, microsoft: debugAdds(8, 2) }),
  "queue stack": adapter("_Sq c;", "class _Tp, class _Sq = deque<_Tp>"),
  priority_queue: adapter("_Sq c; _Cp comp;", "class _Tp, class _Sq = vector<_Tp>, class _Cp = less<_Tp>"),
  // The libraries differ on where an empty element lies, so it is left undefined.
  _Element: `template <size_t _Np, class _Tp, bool = __is_empty(_Tp)> struct $;
    template <size_t _Np, class _Tp> struct $<_Np, _Tp, false> { $(); _Tp _value; };`,
  // Microsoft packs its library to 8 bytes, which moves what follows an element that is aligned further.
  _Narrow: `template <class _Tp, bool = (8 >= alignof(_Tp))> struct $;
    template <class _Tp> struct $<_Tp, true> { _Tp _value; };`,
  _Elements: `template <class _Is, class... _Ts> struct $;
    template <size_t... _Is, class... _Ts> struct $<integer_sequence<size_t, _Is...>, _Ts...> : _Element<_Is, _Ts>... { $(); };`,
  tuple: byLibrary({ gnu: GNU_TUPLE, llvm: LLVM_TUPLE, microsoft: MICROSOFT_TUPLE }),
  _Either: `template <class... _Ts> union $ { char _none; };
    template <class _Tp, class... _Ts> union $<_Tp, _Ts...> { _Tp _first; $<_Ts...> _rest; };`,
  variant: byLibrary({
    gnu: variant("conditional_t<(255 > sizeof...(_Ts)), char, short>"),
    llvm: variant("unsigned"),
    microsoft: variant("conditional_t<(127 > sizeof...(_Ts)), char, short>"),
  }),
});
